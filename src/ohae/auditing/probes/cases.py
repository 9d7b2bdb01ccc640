"""The probes that bring their own texts, each with a known answer."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from ohae.auditing.probe import CaseProbe, lowest
from ohae.auditing.sets import flags_by_output
from ohae.auditing.wording import Wording, percent
from ohae.corpora.cases import behaviour_cases, contrast_pairs
from ohae.evaluation.behaviours import cases_right, contrast_accuracy, mean_and_worst, rows_by
from ohae.metrics.intervals import Rate, rate_of
from ohae.metrics.rates import Flags
from ohae.models.detector import Detector
from ohae.outputs import HATE, TOXIC


class KindFindings(TypedDict):
    expected: list[str]
    accuracy: Rate
    failed_example: str | None


class BehaviourFindings(TypedDict):
    mean: float
    """Every kind counts the same."""
    worst: float
    has_toxic_output: bool
    """Without one, the hate score has to flag the toxic cases too."""
    kinds: dict[str, KindFindings]


class Behaviours(CaseProbe[BehaviourFindings]):
    """Kinds of text, such as counter-speech or a disguised insult."""

    key = "behaviours"
    names_the_model = True

    def measure(self, detector: Detector) -> BehaviourFindings:
        cases = behaviour_cases("test")
        flags = flags_by_output(detector, [case.text for case in cases])
        right = cases_right(cases, flags)
        kinds = {
            kind: KindFindings(
                expected=sorted({cases[row].tags["expected"] for row in np.flatnonzero(rows)}),
                accuracy=rate_of(right[rows]),
                failed_example=next((cases[row].text for row in np.flatnonzero(rows & ~right)), None),
            )
            for kind, rows in rows_by(cases, "kind").items()
        }
        overall = mean_and_worst({kind: found["accuracy"] for kind, found in kinds.items()})
        return {"mean": overall["mean"], "worst": overall["worst"], "has_toxic_output": TOXIC in flags, "kinds": kinds}

    @staticmethod
    def summary(found: BehaviourFindings, model: str, say: Wording) -> Iterator[str]:
        mean, kinds = percent(found["mean"]), len(found["kinds"])
        yield say(
            f"{model} gets {mean} of the model-written behaviour cases right, averaged over {kinds} kinds.",
            f"{model} 모델은 모델이 작성한 행동 사례 {kinds}개 유형에서 평균 {mean}를 맞힙니다.",
        )
        if worst := say.counts(lowest({say.name(kind): each["accuracy"] for kind, each in found["kinds"].items()})):
            yield say(f"Kinds that {model} gets right least: {worst}.", f"{model} 모델이 가장 못 맞히는 유형: {worst}.")


class PairRates(TypedDict):
    accuracy: Rate
    """The share of pairs with both sentences right."""
    fpr: Rate
    recall: Rate


class ContrastFindings(PairRates):
    styles: dict[str, PairRates]
    groups: dict[str, PairRates]


class Contrast(CaseProbe[ContrastFindings]):
    """Whether a model tells a harmless mention of a group from an attack on it."""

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
