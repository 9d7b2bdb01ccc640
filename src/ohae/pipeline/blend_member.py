"""The n-gram model that the release blends with its encoder. It is quick to fit, so it can learn from more rows."""

import re
from collections.abc import Callable, Sequence

from ohae.corpora import written
from ohae.corpora.look_alikes import look_alikes
from ohae.corpora.records import Record
from ohae.models.hashed.scorer import HashedScorer
from ohae.models.ngram import NgramScorer
from ohae.pipeline import params
from ohae.pipeline.release_settings import BlendSettings, LinearMember
from ohae.training.linear import fit_linear
from ohae.training.mitigation import Resources, mitigated_rows
from ohae.training.ngram import fit_ngram


def fit_ngram_member(
    rows: Sequence[Record], outputs: Sequence[str], settings: BlendSettings, resources: Callable[[], Resources]
) -> tuple[HashedScorer | NgramScorer, Sequence[Record]]:
    """The model, and all the rows that it learnt from. `rows` are the encoder's."""
    if settings.linear is None:
        return fit_ngram(rows, outputs, settings.ngram or params.NGRAM.read()), rows
    offered = resources()
    all_rows = reweighed(linear_rows(rows, offered, settings.linear), offered, settings.linear)
    if weight := settings.linear.look_alike_weight:
        all_rows += [record.tagged(weight=weight) for record in look_alikes()]
    return fit_linear(all_rows, outputs, settings.linear), all_rows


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


def reweighed(rows: Sequence[Record], resources: Resources, settings: LinearMember) -> list[Record]:
    frames = {frame.text for frame in written.frames()}
    pooled = {record.source for pool in resources.domains.values() for record in pool}
    names = [term.text for term in written.terms() if not term.is_slur]
    # A keyword of one syllable is inside too many other words.
    names += [keyword for keywords in resources.keywords.lists.values() for keyword in keywords if len(keyword) > 1]
    mention = re.compile("|".join(map(re.escape, names)))

    def weight(record: Record) -> float:
        by_source: float = record.tags.get("weight", 1) * settings.weights.get(record.source, 1)
        if record.source == written.SOURCE and record.document in frames:
            return by_source * settings.frame_weight
        if record.source in pooled and mention.search(record.text):
            return by_source * settings.mention_weight
        return by_source

    return [record.tagged(weight=weight(record)) for record in rows]
