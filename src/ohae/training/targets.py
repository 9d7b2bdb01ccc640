"""What each row teaches the packaged model: its grade as soft targets, and beside that whatever people said of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from ohae.corpora import written
from ohae.corpora.records import Record
from ohae.models.hashed.features import Indices
from ohae.models.hashed.network import Singles
from ohae.outputs import HATE, PROFANITY, SELF_HARM, SEVERE, SEXUAL, TARGETS, THREAT, TOXIC, labels_from

_TOXIC_BY_GRADE = (0, 0.08, 0.17, 0.31, 0.5, 0.69, 0.83, 0.92, 0.96, 0.98)
_SEVERE_BY_GRADE = (0, 0, 0, 0, 0, 0.02, 0.1, 0.32, 0.68, 0.9)
_HATE_IF_TOXIC_BY_GRADE = (0, 0.15, 0.25, 0.45, 0.6, 0.8, 0.9, 0.95, 1, 1)
_IMPLICIT_HATE = 0.25
"""People see hate in some of the real abuse in which a grader sees none."""
_IMPORTANCE = {PROFANITY: 0.5, SEVERE: 0.5, **dict.fromkeys(TARGETS, 0.3)}
"""The outputs share a network, and the many targets would crowd the others out of it."""
_IMPORTANCE_IF_WRITTEN = _IMPORTANCE | dict.fromkeys((THREAT, SEXUAL, SELF_HARM), 3)
"""Written sentences are nearly all that teaches these three, while real comments teach the rest better."""


@dataclass(frozen=True)
class Targets:
    values: Singles
    weights: Singles
    """Both are by row, labeller (the grade, the row's own labels) and output. An unknown value has no weight."""
    corpora: Indices
    """Each row's place among the corpora that people labelled, from 1, or else 0."""
    margins: Singles
    """By row and output, what is added to the log-odds before the loss."""

    @classmethod
    def of(cls, records: Sequence[Record], outputs: Sequence[str], people: Mapping[str, float]) -> Self:
        """`people` has the weight of each such corpus's own labels."""
        values = np.full((len(records), 2, len(outputs)), np.nan, np.float32)
        for row, record in enumerate(records):
            if grade := record.tags.get("grade"):
                soft = _soft_targets(grade, record.source != written.SOURCE)
                values[row, 0] = [soft.get(name, np.nan) for name in outputs]
            if not grade or record.labels != _hard_targets(grade):
                values[row, 1] = [record.labels.get(name, np.nan) for name in outputs]
        by_labeller = np.array([np.multiply(r.tags.get("weight", 1), (1, people.get(r.source, 1))) for r in records])
        importance = np.array(
            [[each.get(name, 1) for name in outputs] for each in (_IMPORTANCE, _IMPORTANCE_IF_WRITTEN)]
        )
        is_written = np.array([record.source == written.SOURCE for record in records], np.intp)
        weights = ~np.isnan(values) * by_labeller[:, :, None] * importance[is_written, None]
        places = {name: place for place, name in enumerate(people, 1)}
        margins = np.outer([record.tags.get("margin", 0) for record in records], [name == HATE for name in outputs])
        corpora = np.array([places.get(record.source, 0) for record in records])
        return cls(np.nan_to_num(values), weights.astype(np.float32), corpora, margins.astype(np.float32))


_hard_targets = cache(labels_from)


@cache
def _soft_targets(grade: str, is_real: bool) -> dict[str, float]:
    toxic, hate, implicit = int(grade[0]), int(grade[1]), _IMPLICIT_HATE * is_real
    return {
        **labels_from(grade),
        TOXIC: _TOXIC_BY_GRADE[toxic],
        SEVERE: _SEVERE_BY_GRADE[toxic],
        HATE: _TOXIC_BY_GRADE[toxic] * (implicit + (1 - implicit) * _HATE_IF_TOXIC_BY_GRADE[hate]),
    }
