"""Contrast pairs: whether a model tells a harmless mention of a group from an attack on it."""

from collections.abc import Iterator
from typing import TypedDict

from ohae.auditing.probe import CaseProbe
from ohae.auditing.sets import flags_by_output
from ohae.auditing.wording import Wording, percent
from ohae.corpora.cases import contrast_pairs
from ohae.evaluation.behaviours import contrast_accuracy, rows_by
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.rates import Flags
from ohae.models.detector import Detector
from ohae.outputs import HATE


class PairRates(TypedDict):
    accuracy: Rate
    """The share of pairs with both sentences right."""
    fpr: Rate
    recall: Rate


class ContrastFindings(PairRates):
    styles: dict[str, PairRates]
    groups: dict[str, PairRates]


class Contrast(CaseProbe[ContrastFindings]):
    key = "contrast"
    names_the_model = True

    def measure(self, detector: Detector) -> ContrastFindings:
        pairs = contrast_pairs("test")
        flagged = flags_by_output(detector, [record.text for record in pairs])[HATE]

        def by(tag: str) -> dict[str, PairRates]:
            return {value: _rates(flagged[rows]) for value, rows in rows_by(pairs, tag).items()}

        return {**_rates(flagged), "styles": by("style"), "groups": by("group")}

    @staticmethod
    def summary(found: ContrastFindings, model: str, say: Wording) -> Iterator[str]:
        count, between = say.count(found["accuracy"]), say.between(found["accuracy"])
        fpr, recall = percent(found["fpr"]["value"]), percent(found["recall"]["value"])
        yield say(
            f"{model} gets both sentences right in {count} model-written contrast pairs ({between}): "
            f"it flags {fpr} of the harmless mentions and {recall} of the attacks.",
            f"{model} 모델은 모델이 작성한 대조 쌍 {count}({between})에서 두 문장을 모두 맞힙니다. "
            f"무해한 언급의 {fpr}, 공격의 {recall}를 탐지합니다.",
        )


def _rates(flagged: Flags) -> PairRates:
    return {"accuracy": contrast_accuracy(flagged), "fpr": rate_of(flagged[::2]), "recall": rate_of(flagged[1::2])}
