"""The labelled texts that choices and reports rest on, which training must not see."""

from ohae.corpora.records import stream_records
from ohae.corpora.splits.domains import Seen
from ohae.corpora.uses import CHALLENGE
from ohae.pipeline import layout


def labelled_elsewhere() -> Seen:
    """Every comment of the main corpus, and every held-out row of the others."""
    paths = [layout.comments(split) for split in ("train", "valid", "dev")]
    paths += [layout.supplementary("valid"), layout.supplementary("test"), layout.corpus(CHALLENGE)]
    return Seen(record for path in paths for record in stream_records(path))
