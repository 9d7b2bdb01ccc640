"""Download a published corpus at its pinned commit, and read it into records."""

from ohae.corpora.published import fetch
from ohae.corpora.records import write_records
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main(name: str) -> None:
    source = params.PUBLISHED.entry(name)
    write_records(layout.source(name), fetch(name, layout.DOWNLOADS, source.complete))


if __name__ == "__main__":
    run(main)
