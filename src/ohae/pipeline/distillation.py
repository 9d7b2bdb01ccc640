"""What the packaged model learns from: texts, and the release's scores on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ohae.corpora.draws import draw
from ohae.corpora.look_alikes import look_alikes
from ohae.corpora.records import Record
from ohae.corpora.uses import UNLABELLED
from ohae.models.hashed.scorer import KIND, HashedScorer
from ohae.models.protocol import Floats
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores
from ohae.outputs import HATE, TOXIC
from ohae.pipeline.release_scores import NGRAM
from ohae.pipeline.release_settings import PackagedSettings
from ohae.training.mitigation import Resources, mitigated_rows


def transfer_texts(rows: Sequence[Record], resources: Resources, settings: PackagedSettings) -> list[Record]:
    """The release's own `rows`, and the further texts that `settings` asks for. Only the look-alikes are repeated."""
    resources = _without_unseen_keywords(resources)
    further = _some(resources.corpora[UNLABELLED], settings.unlabelled)
    for domain, amount in settings.pool.items():
        further += _some(resources.domains[domain], amount)
    by_text: dict[str, Record] = {}
    for record in (*rows, *mitigated_rows(further, settings.recipe.mitigations, resources)):
        by_text.setdefault(record.text, record)
    return [*by_text.values(), *look_alikes() * settings.look_alikes]


def harmless_texts(taught: Sequence[Record], resources: Resources, settings: PackagedSettings) -> list[Record]:
    """Pool sentences that are not among the `taught` ones, or are given a keyword. The release scores none."""
    known, resources = {record.text for record in taught}, _without_unseen_keywords(resources)
    natural = [
        record
        for domain, amount in settings.harmless.items()
        for record in _some([each for each in resources.domains[domain] if each.text not in known], amount)
    ]
    return mitigated_rows(natural, {"swap_in": settings.harmless_swap_in}, resources)


def soft_targets(
    records: Sequence[Record],
    teacher: Scores,
    label_share: float,
    temperature: float,
    by_source: Mapping[str, float] | None = None,
) -> Floats:
    """For each text and output, the teacher's score, moved towards the text's own label where it has one."""
    scores = np.column_stack([expit(teacher.margins(output) / temperature) for output in teacher.outputs])
    labels = np.array([[record.labels.get(output, np.nan) for output in teacher.outputs] for record in records], float)
    shares = np.array(
        [[(by_source or {}).get(r.source, label_share) * min(r.tags.get("weight", 1), 1)] for r in records]
    )
    return np.where(np.isnan(labels), scores, scores + shares * (labels - scores))


def inherited_table(release: Path) -> NDArray[np.int8] | None:
    """Its linear member's weights for `hate` and `toxic`, if it has such a member. All its outputs' are too large."""
    member = release / "members" / NGRAM
    if not member.is_dir() or (manifest := read_manifest(member)).kind != KIND:
        return None
    first = list(takewhile(lambda output: output in (HATE, TOXIC), manifest.outputs))
    return HashedScorer.load(member, manifest).network.table[:, : len(first)].copy()


def _without_unseen_keywords(resources: Resources) -> Resources:
    domains = {
        domain: [record for record in pool if not resources.keywords.names_unseen(record.text)]
        for domain, pool in resources.domains.items()
    }
    return replace(resources, domains=domains)


def _some(offered: Sequence[Record], amount: int) -> list[Record]:
    return sorted(offered, key=lambda record: draw("transfer", record.text))[:amount]
