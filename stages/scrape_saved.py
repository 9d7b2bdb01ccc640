"""Read one folder of `sources.pages` and write its documents."""

from pathlib import Path

from common import params, run, save_metrics
from ohae.scrape.documents import write_documents
from ohae.scrape.saved import read_saved_pages
from ohae.scrape.settings import SavedPages
from ohae.settings import Name


def main(name: str) -> None:
    saved = params("sources.pages", dict[Name, SavedPages])[name]
    counts = write_documents(Path(f"data/sources/{name}.jsonl"), name, read_saved_pages(saved))
    save_metrics(f"metrics/scrape/{name}.json", counts)


if __name__ == "__main__":
    run(main)
