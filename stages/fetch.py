"""Download the published corpora at their pinned commits, and read them into records."""

from ohae.corpora.published import fetch
from ohae.corpora.records import write_records
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    layout.PUBLISHED.mkdir(parents=True, exist_ok=True)
    for name, source in params.PUBLISHED.read().items():
        write_records(layout.published(name), fetch(name, layout.DOWNLOADS, source.complete))


if __name__ == "__main__":
    run(main)
