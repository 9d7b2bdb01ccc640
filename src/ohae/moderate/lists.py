"""A site's own phrases: those that never count, and those that always flag."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ohae.models.detector import Detector
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import Phrases
from ohae.outputs import HATE, TOXIC
from ohae.text.normalise import Span, align, normalise

# The log-odds of a text that a list settles. It rounds to a score of exactly 1.
_CERTAIN = 30.0


@dataclass(frozen=True)
class Listed:
    """Where a text has listed phrases, in characters of the text as given."""

    allowed: Sequence[Span] = ()
    blocked: Sequence[Span] = ()

    def __bool__(self) -> bool:
        return bool(self.allowed or self.blocked)


_NOTHING = Listed()


@dataclass(frozen=True)
class PhraseLists(Phrases):
    """A phrase matches anywhere, in either letter case, since Korean joins particles to its words."""

    def find(self, text: str) -> Listed:
        """A blocked phrase inside an allowed one does not count, so allowing 시발점 excuses its 시발."""
        normalised = normalise(text)
        allowed, blocked = ([found.span() for found in each.finditer(normalised)] for each in self._patterns)
        if not (allowed or blocked):
            return _NOTHING
        excused = {at for start, end in allowed for at in range(start, end)}
        blocked = [span for span in blocked if not excused.issuperset(range(*span))]
        if normalised == text:
            return Listed(allowed, blocked)
        typed = align(text).typed
        return Listed(list(map(typed, allowed)), list(map(typed, blocked)))

    @cached_property
    def _patterns(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        return _any_of(self.allow), _any_of(self.block)


@lru_cache(maxsize=8)
def lists_of(phrases: Phrases) -> PhraseLists:
    return PhraseLists(phrases.allow, phrases.block)


def listed_table(detector: Detector, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
    """`detector.margin_table` under its lists.

    The model does not see an allowed phrase. A blocked one that is not occluded is hateful, and so toxic.
    """
    if not detector.lists:
        return detector.margin_table(texts, occluded)
    listed = list(map(lists_of(detector.lists).find, texts))
    hidden = occluded or [()] * len(texts)
    unseen = [sorted([*spans, *found.allowed]) for spans, found in zip(hidden, listed, strict=True)]
    table = detector.margin_table(texts, unseen if any(unseen) else None)
    blockable = [column for column, output in enumerate(detector.outputs) if output in (HATE, TOXIC)] or [0]
    for row, (text, found) in enumerate(zip(texts, listed, strict=True)):
        if any(all(end <= low or high <= start for low, high in hidden[row]) for start, end in found.blocked):
            table[row, blockable] = _CERTAIN
        elif found.allowed and not _has_letters_outside(text, found.allowed):
            table[row] = -_CERTAIN
    return table


def listed_margins(detector: Detector, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
    """`detector.margins` under its lists."""
    return listed_table(detector, texts, occluded)[:, detector.outputs.index(detector.output)]


def _has_letters_outside(text: str, spans: Sequence[Span]) -> bool:
    return sum(map(str.isalnum, text)) > sum(sum(map(str.isalnum, text[start:end])) for start, end in spans)


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted((normalise(phrase).split() for phrase in phrases), key=lambda words: -len("".join(words)))
    choices = [r"\s+".join(map(re.escape, words)) for words in longest_first if words]
    return re.compile("|".join(choices) or r"\A(?!)", re.IGNORECASE)
