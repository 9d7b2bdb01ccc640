"""Join the sources by use, so that a change to one reruns only what uses it."""

from ohae.corpora.records import stream_records, write_records
from ohae.corpora.uses import USES
from ohae.files import write_json
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    sources = params.SOURCES.read()
    paths = {name: (layout.published if b == "published" else layout.source)(name) for b, name, _ in sources.entries()}
    for use in {*USES, *(use for _, _, use in sources.entries())}:
        records = (r for name in sources.used_for(use) for r in stream_records(paths[name]))
        write_records(layout.corpus(use) if use in USES else layout.documents(use), records)
    write_json(layout.CREDITS, sources.credits())


if __name__ == "__main__":
    run(main)
