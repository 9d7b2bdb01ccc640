"""The fewest words of a short passage whose hiding clears its flags."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from ohae.models.protocol import Floats
from ohae.moderate.spans.words import is_lone_letter, masked, plain_names
from ohae.text.normalise import Span

Trial = tuple[str, Sequence[Span]]
"""A text to score, and the spans to occlude in it."""
Search = Generator[list[Trial], Floats, dict[int, Floats]]
"""Yields trials and is sent a row of margins for each, so that one call of the model serves many searches.

It returns the chosen words by their places, each with the fall in every output's margin when it alone is hidden.
"""

_MOST_WORDS = 10
_MOST_FOR_ASTERISKS = 3
_MOST_PUT_BACK = 4


@dataclass(frozen=True)
class Passage:
    """A flagged text, or a part of a long one."""

    text: str
    words: list[Span]
    blocked: list[int]
    """The places of the words that the block list flags. They are hidden from the start."""
    limits: Floats
    """The margin that each output must get under. It is infinite for one that has no flag."""
    margins: Floats | None
    """Those of the passage with its blocked words hidden, if they are known."""

    def occluding(self, places: Sequence[int]) -> Trial:
        return self.text, [self.words[place] for place in sorted({*self.blocked, *places})]

    def masking(self, places: Sequence[int]) -> Trial:
        return masked(self.text, list(self.occluding(places)[1])), ()

    def clear(self, margins: Floats) -> bool:
        return bool((margins < self.limits).all())


def search(passage: Passage) -> Search:
    """Rank the words by leaving each out, hide them in that order until the flags clear, and put back the needless."""
    margins = passage.margins
    if margins is None:
        [margins] = yield [passage.occluding([])]
    free = [place for place in range(len(passage.words)) if place not in passage.blocked]
    words = [passage.text[start:end] for start, end in passage.words]
    names = plain_names(words)
    if passage.clear(margins) or (names.issuperset(free) and not passage.blocked) or not free:
        return {}

    falls = margins - (yield [passage.occluding([place]) for place in free])
    # The outputs that are furthest over their limits count most.
    excess = np.maximum(margins - passage.limits + 1, 0)
    gains = dict(zip(free, (falls @ excess).tolist(), strict=True))
    order = sorted(free, key=lambda place: -gains[place] / len(words[place]) ** 0.5)
    if len(free) > 1 and not falls[:, excess > 0].any():
        # A word filter is unmoved by hiding one of two insults, but knows each of them alone.
        alone = yield [(words[place], ()) for place in free]
        order = [free[index] for index in np.argsort(-(alone @ excess), kind="stable")]
    if not passage.blocked:
        # Hiding 여자는 may well clear the flag, but it leaves the attack.
        order.insert(0, order.pop(next(index for index, place in enumerate(order) if place not in names)))

    chosen = yield from _enough(passage, order, margins - falls[free.index(order[0])])
    if chosen is None:
        chosen = [order[0], *(place for place in order[1:_MOST_WORDS] if gains[place] >= gains[order[0]] / 4 > 0)]
    chosen = _with_spaced_letters(chosen, words, gains)
    return {place: falls[free.index(place)] for place in chosen}


def _enough(
    passage: Passage, order: list[int], after_first: Floats
) -> Generator[list[Trial], Floats, list[int] | None]:
    """Words that clear the flags, starting with the first in `order`. None if no few of them do."""
    count, margins = 1, after_first
    while not passage.clear(margins):
        if count == min(len(order), _MOST_WORDS):
            return None
        count += 1
        [margins] = yield [passage.occluding(order[:count])]

    # Asterisks are not the same as nothing. If no few more words make up for them, the model flags the asterisks.
    for more in range(count, min(count + _MOST_FOR_ASTERISKS, len(order)) + 1):
        if passage.clear((yield [passage.masking(order[:more])])[0]):
            break
    else:
        return order[:count]

    chosen = order[:more]
    for place in order[1 : more - 1][::-1][:_MOST_PUT_BACK]:
        fewer = [each for each in chosen if each != place]
        if passage.clear((yield [passage.masking(fewer)])[0]) and passage.clear((yield [passage.occluding(fewer)])[0]):
            chosen = fewer
    return chosen


def _with_spaced_letters(chosen: list[int], words: list[str], gains: dict[int, float]) -> list[int]:
    """Hiding one letter of 바 보 clears the flag, but the word is both."""
    whole = list(chosen)
    for place in whole:
        for beside in (place - 1, place + 1):
            counts = beside not in whole and gains.get(beside, 0) >= gains[place] / 2 > 0
            if counts and is_lone_letter(words[place]) and is_lone_letter(words[beside]):
                whole.append(beside)
    return whole
