"""Read one of the user's files into records."""

from pathlib import Path

from common import params, run
from ohae.corpora.own import FileSource, read_file_source
from ohae.corpora.records import write_records


def main(name: str) -> None:
    source = params(f"sources.files.{name}", FileSource)
    write_records(Path("data/sources") / f"{name}.jsonl", read_file_source(name, source))


if __name__ == "__main__":
    run(main)
