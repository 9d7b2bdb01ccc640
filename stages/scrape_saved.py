"""Read one folder of `sources.pages` and write its documents."""

from ohae.corpora.scrape.sources import read_saved_pages, write_documents
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics


def main(name: str) -> None:
    saved = params.PAGES.entry(name)
    counts = write_documents(layout.source(name), name, read_saved_pages(saved))
    save_metrics(layout.scrape_metrics(name), counts)


if __name__ == "__main__":
    run(main)
