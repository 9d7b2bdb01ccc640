"""Download one site of `sources.sites` and write its documents."""

from ohae.corpora.scrape.sources import scrape_site, write_documents
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics


def main(name: str) -> None:
    site = params.SITES.entry(name)
    pages = scrape_site(site, params.SCRAPE.read(), raw=layout.raw_pages(name))
    counts = write_documents(layout.source(name), name, pages)
    save_metrics(layout.scrape_metrics(name), counts)


if __name__ == "__main__":
    run(main)
