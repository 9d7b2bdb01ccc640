"""The grammar of a verdict, and the columns in which a sheet holds verdicts."""

import re
from collections.abc import Iterable
from functools import cached_property

from ohae.outputs import NOT_HATE, OUTPUTS, korean_name, with_implied
from ohae.tables.cells import fold

HARMLESS = "harmless"
RANDOM, UNCERTAIN = "random", "uncertain"
VERDICT, CHOSEN_AS, JUDGED_BY, MODEL_VERDICT = "verdict", "chosen_as", "judged_by", "model_verdict"
KOREAN = {
    VERDICT: "판정",
    CHOSEN_AS: "선정 방식",
    JUDGED_BY: "판정 모델",
    MODEL_VERDICT: "모델의 판정",
    HARMLESS: "정상",
    RANDOM: "무작위",
    UNCERTAIN: "불확실",
}
VERDICT_COLUMNS = (VERDICT, KOREAN[VERDICT])

_SPACING = re.compile(r"[\s_-]")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,18})(?:[.,]0{1,2})?")


def fold_label(label: str) -> str:
    """`fold`, and one form for a whole number, which some programs write as 1.0 and YAML reads from 01."""
    label = fold(label)
    return str(int(number[1])) if (number := _WHOLE_NUMBER.fullmatch(label)) else label


def in_korean(word: str) -> str:
    """A word of a verdict, or one of `KOREAN`. A site's own output keeps its name."""
    if word.startswith("not_"):
        return f"{korean_name(word.removeprefix('not_'))} 아님"
    return KOREAN.get(word) or korean_name(word)


def choices(outputs: Iterable[str]) -> list[str]:
    """What a sheet's drop-down offers."""
    return [HARMLESS, *outputs, NOT_HATE]


class Verdicts:
    """Reads verdicts on the built-in outputs and on `outputs`, which may be a site's own.

    `harmless` means no output. An output's name means that it and its ancestors hold, and `not_NAME` that it and its
    descendants do not. Neither says anything of the rest. Several go together with commas, in English or Korean.
    """

    def __init__(self, outputs: Iterable[str] = ()) -> None:
        self.outputs = list(dict.fromkeys([*OUTPUTS, *outputs]))

    @cached_property
    def _meanings(self) -> dict[str, dict[str, bool]]:
        words = {f"not_{name}": {name: False} for name in self.outputs} | {name: {name: True} for name in self.outputs}
        words[HARMLESS] = dict.fromkeys(self.outputs, False)
        korean = {in_korean(word): labels for word, labels in words.items()}
        return {_key(word): with_implied(labels) for word, labels in (korean | words).items()}

    def parse(self, verdict: str) -> dict[str, bool]:
        """Labels by output. A ValueError says what is wrong with the verdict."""
        labels: dict[str, bool] = {}
        for word in filter(None, map(str.strip, fold(verdict).replace("、", ",").split(","))):
            if (meant := self._meanings.get(_key(word))) is None:
                raise ValueError(f"has the unknown label {word[:60]!r}")
            if both := [name for name, holds in meant.items() if labels.get(name, holds) != holds]:
                raise ValueError(f"says both that the text is {both[0]} and that it is not")
            labels |= meant
        if not labels:
            raise ValueError("is empty")
        return labels


def _key(word: str) -> str:
    return _SPACING.sub("", fold(word))
