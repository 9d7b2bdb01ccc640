"""Join the sources by use, so that a change to one reruns only what uses it."""

from ohae.corpora.records import stream_records, write_records
from ohae.corpora.uses import USES
from ohae.files import write_json
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    sources = params.SOURCES.read()
    for use in {*USES, *(use for _, _, use in sources.entries())}:
        records = (r for name in sources.used_for(use) for r in stream_records(layout.source(name)))
        write_records(layout.corpus(use), records)
    write_json(layout.CREDITS, sources.credits())


if __name__ == "__main__":
    run(main)
