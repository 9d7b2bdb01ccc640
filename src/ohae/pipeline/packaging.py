"""From the recipe in `release.packaged` to the weights of the model that ships in the package."""

from collections.abc import Collection, Sequence

from ohae.corpora.records import Record, read_records
from ohae.corpora.uses import GRADED
from ohae.models.passages.scorer import PassageScorer
from ohae.outputs import HATE, OUTPUTS, PROFANITY, SEXUAL, TOXIC
from ohae.pipeline import layout
from ohae.pipeline.recipes import resources
from ohae.pipeline.release_settings import PackagedSettings
from ohae.training.mitigation import mitigated_rows
from ohae.training.passages import fit_passages

_WIDE = (HATE, TOXIC, PROFANITY, SEXUAL)
"""These come first, and so get the wide table, since they depend most on rare words."""


def packaged_rows(settings: PackagedSettings, domains: Sequence[str], without: Collection[str] = ()) -> list[Record]:
    """`without` names sources to leave out."""
    offered = resources(domains, without)
    main = {record.text for record in read_records(layout.comments("train"))}
    first = [record for record in offered.corpora[GRADED] if record.text in main]
    return mitigated_rows(first, settings.recipe.mitigations, offered)


def fit_packaged(rows: Sequence[Record], settings: PackagedSettings) -> PassageScorer:
    """It learns each output of which the rows show both classes, a project's own among them."""
    shown = {label for row in rows for label in row.labels.items()}
    names = dict.fromkeys([*_WIDE, *OUTPUTS, *sorted(name for name, _ in shown)])
    outputs = [name for name in names if name == HATE or {(name, True), (name, False)} <= shown]
    return fit_passages(rows, outputs, settings.model)
