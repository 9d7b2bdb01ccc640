"""The n-gram model that the release blends with its encoder. It is quick to fit, so it can learn from more rows."""

from collections.abc import Callable, Sequence

from ohae.corpora.outputs import task_of
from ohae.corpora.records import Record
from ohae.models.hashed.classifier import HashedClassifier
from ohae.models.ngram import NgramClassifier
from ohae.pipeline import params
from ohae.pipeline.release_settings import BlendSettings, LinearMember
from ohae.training.linear import fit_linear
from ohae.training.mitigation import Resources, mitigated_rows


def fit_member(
    rows: Sequence[Record], outputs: Sequence[str], settings: BlendSettings, resources: Callable[[], Resources]
) -> tuple[HashedClassifier | NgramClassifier, Sequence[Record]]:
    """The model, and all the rows that it learnt from. `rows` are the encoder's."""
    if settings.linear is None:
        return NgramClassifier.fit(rows, list(map(task_of, outputs)), settings.ngram or params.NGRAM.read()), rows
    rows = linear_rows(rows, resources(), settings.linear)
    return fit_linear(rows, outputs, settings.linear), rows


def linear_rows(rows: Sequence[Record], resources: Resources, settings: LinearMember) -> list[Record]:
    """`rows`, then the pools and what the recipe adds to them. No text is added a second time."""
    pools = [
        record.presumed_harmless().tagged(weight=weight)
        for domain, weight in settings.harmless.items()
        for record in resources.domains.get(domain, ())
        if not resources.keywords.names_unseen(record.text)
    ]
    known = {record.text for record in rows}
    further = {record.text: record for record in mitigated_rows(pools, settings.recipe.mitigations, resources)}
    return [*rows, *(record for text, record in further.items() if text not in known)]
