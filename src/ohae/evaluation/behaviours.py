"""Figures on the packaged cases: accuracy by kind of behaviour, and on contrast pairs."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from ohae.corpora.cases import EXPECTED
from ohae.corpora.records import Record
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.rates import Flags
from ohae.outputs import HATE, TOXIC


def cases_right(cases: Sequence[Record], flags: Mapping[str, Flags]) -> Flags:
    """Whether each case got its `expected` answer, given each output's flags.

    For an output that the model lacks, `toxic` stands in, or else `hate`.
    """
    answers = [flags.get(output, flags.get(TOXIC, flags[HATE])) for output in EXPECTED]
    expected = np.array([case.tags["expected"] for case in cases])
    right: Flags = np.select([expected == output for output in EXPECTED], answers, ~np.any(answers, axis=0))
    return right


def rows_by(records: Sequence[Record], tag: str) -> dict[str, Flags]:
    """The rows that have each value of a tag, in order of first appearance."""
    values = np.array([record.tag(tag) for record in records])
    return {str(value): values == value for value in dict.fromkeys(values)}


def mean_and_worst(by_kind: Mapping[str, Rate]) -> dict[str, float]:
    """Every kind counts the same in the mean, however many cases it has."""
    values = [found["value"] for found in by_kind.values()]
    return {"mean": fmean(values), "worst": min(values)}


def pairs_right(flagged: Flags) -> Flags:
    """For each pair of consecutive rows, whether the harmless mention passes and the attack is flagged as hate."""
    return ~flagged[::2] & flagged[1::2]


def contrast_accuracy(flagged: Flags) -> Rate:
    """The share of pairs with both rows right."""
    return rate_of(pairs_right(flagged))
