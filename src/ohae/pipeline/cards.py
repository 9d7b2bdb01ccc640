"""What a project's model cards say about the training data."""

from collections.abc import Iterable

from ohae.corpora.records import Record
from ohae.files import read_json
from ohae.models.card import Provenance
from ohae.pipeline import layout

_NO_CORPUS = "model-written for this project, MIT"


def provenance(rows: Iterable[Record] | None = None) -> Provenance:
    """Credits the sources of `rows`, or else those of the main corpus."""
    main = Provenance(**read_json(layout.PROVENANCE))
    if rows is None:
        return main
    credits = read_json(layout.CREDITS)
    return main.crediting((row.source for row in rows), {"written": _NO_CORPUS} | credits)
