"""Join the sources by use, so that a change to one reruns only what uses it."""

from pathlib import Path

from common import params, run
from ohae.corpora.records import stream_records, write_records
from ohae.corpora.uses import USES
from ohae.files import write_json
from sources import Sources


def main() -> None:
    sources = params("sources", Sources)
    for use in {*USES, *(use for _, _, use in sources.entries())}:
        records = (r for name in sources.used_for(use) for r in stream_records(Path(f"data/sources/{name}.jsonl")))
        write_records(Path(f"data/corpus/{use}.jsonl"), records)
    write_json(Path("data/corpus/credits.json"), sources.credits())


if __name__ == "__main__":
    run(main)
