"""Download one site of `sources.sites` and write its documents."""

from pathlib import Path

from common import params, run, save_metrics
from ohae.scrape.documents import write_documents
from ohae.scrape.settings import ScrapeSettings, Site
from ohae.scrape.sites import scrape_site
from ohae.settings import Name


def main(name: str) -> None:
    site = params("sources.sites", dict[Name, Site])[name]
    pages = scrape_site(site, params("scrape", ScrapeSettings), raw=Path("data/raw", name))
    counts = write_documents(Path(f"data/sources/{name}.jsonl"), name, pages)
    save_metrics(f"metrics/scrape/{name}.json", counts)


if __name__ == "__main__":
    run(main)
