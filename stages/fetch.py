"""Download a published corpus at its pinned commit, and read it into records."""

from pathlib import Path

from common import params, run
from ohae.corpora.published import PublishedSource, fetch
from ohae.corpora.records import write_records


def main(name: str) -> None:
    source = params(f"sources.published.{name}", PublishedSource)
    write_records(Path(f"data/sources/{name}.jsonl"), fetch(name, Path("data/downloads"), source.complete))


if __name__ == "__main__":
    run(main)
