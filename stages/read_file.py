"""Read one of the user's files into records."""

from ohae.corpora.own import read_file_source
from ohae.corpora.records import write_records
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main(name: str) -> None:
    source = params.FILES.entry(name)
    write_records(layout.source(name), read_file_source(name, source))


if __name__ == "__main__":
    run(main)
