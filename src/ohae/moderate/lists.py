"""A site's own phrases: those that never count, and those that always flag."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ohae.text.normalise import Span, align, normalise


@dataclass(frozen=True)
class Listed:
    """Where a text has listed phrases, in characters of the text as given."""

    allowed: Sequence[Span] = ()
    blocked: Sequence[Span] = ()

    def __bool__(self) -> bool:
        return bool(self.allowed or self.blocked)


_NOTHING = Listed()


@dataclass(frozen=True)
class PhraseLists:
    """A phrase matches anywhere, in either letter case, since Korean joins particles to its words."""

    allow: tuple[str, ...] = ()
    block: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.allow or self.block)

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


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted((normalise(phrase).split() for phrase in phrases), key=lambda words: -len("".join(words)))
    choices = [r"\s+".join(map(re.escape, words)) for words in longest_first if words]
    return re.compile("|".join(choices) or r"\A(?!)", re.IGNORECASE)
