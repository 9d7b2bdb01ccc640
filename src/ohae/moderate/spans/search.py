"""The words of a flagged text whose hiding clears its flags, found in time that is in proportion to its length.

A search is a generator. It yields texts and is sent a row of margins for each, so that one call of the model serves
many searches.
"""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from ohae.models.protocol import Floats
from ohae.moderate.spans.words import blanked, is_lone_letter, masked, passages_of, plain_names
from ohae.text.normalise import Span

T = TypeVar("T")
Steps = Generator[list[str], Floats, T]

_RUN = 3  # Passages that a model may read together.
_MOST_RUNS = 3  # In each round. A run costs many times what a passage does.
_RETRIED = 3
# Among the many sentences of a long post, a polite one may be over a limit by this much in log-odds.
_CHANCE = 1.0
# A word that does less than this share of what the worst word does is no cause of the flag.
_LEAST_SHARE = 0.25


def together(searches: Sequence[Steps[T]]) -> Steps[list[T]]:
    """Each round asks for the next texts of all the searches that are not finished."""
    results: dict[int, T] = {}
    answers: dict[int, Floats | None] = dict.fromkeys(range(len(searches)))
    while answers:
        asked: dict[int, list[str]] = {}
        for index, answer in answers.items():
            try:
                asked[index] = next(searches[index]) if answer is None else searches[index].send(answer)
            except StopIteration as finished:
                results[index] = finished.value
        if not asked:
            break
        margins, done = (yield [text for texts in asked.values() for text in texts]), 0
        answers = {index: margins[done : (done := done + len(texts))] for index, texts in asked.items()}
    return [results[index] for index in range(len(searches))]


@dataclass
class Search:
    """Words go by their places in `words`."""

    text: str
    words: list[Span]
    limits: Floats
    """The margin that each output must get under. It is infinite for one whose flag need not be cleared."""
    swearing: Floats
    """The same for a swear word: infinite but for `profanity`."""
    chosen: dict[int, Floats] = field(default_factory=dict)
    """The words to hide, each with the fall that it brings in every output's margin."""
    _with_asterisks = False

    def run(self, whole: Floats) -> Steps[None]:
        """`whole` has the margins of the text."""
        self._spelt = [self.text[start:end] for start, end in self.words]
        self._names = plain_names(self._spelt)
        if self._excess(whole) < 0 or self._names.issuperset(range(len(self.words))):
            return
        margins = yield ["", *self._spelt]
        nothing, self._alone = margins[0], margins[1:]
        flagged_alone = ((self._alone >= self.limits) & (self._alone > nothing)).any(axis=1)
        self._offensive = set(np.flatnonzero(flagged_alone).tolist()) - self._names
        yield from self._choose_swear_words(nothing)

        passages = passages_of(self.text, self.words)
        self._is_long = len(passages) > 1
        yield from self._clear_long(passages, whole) if self._is_long else self._clear_short(passages[0], whole)

    def _choose_swear_words(self, nothing: Floats) -> Steps[None]:
        """Those that are flagged both alone and between their neighbours, whether or not the flags need them."""
        suspects = sorted(set(np.flatnonzero((self._alone >= self.swearing).any(axis=1)).tolist()) - self._names)
        if suspects:
            margins = yield [self._showing(range(max(at - 1, 0), min(at + 2, len(self.words)))) for at in suspects]
            swears = [at for at, row in zip(suspects, margins, strict=True) if (row >= self.swearing).any()]
            self.chosen |= {at: self._alone[at] - nothing for at in swears}

    def _clear_short(self, passage: range, whole: Floats) -> Steps[None]:
        [rest] = (yield [self._showing(passage)]) if self.chosen else [whole]
        if (yield from self._clear(passage, rest, self.limits)):
            # Asterisks are not the same as nothing. If no more words make up for them, the model flags the asterisks.
            self._with_asterisks, enough = True, dict(self.chosen)
            [rest] = yield [self._showing(passage)]
            if not (yield from self._clear(passage, rest, self.limits)):
                self.chosen = enough

    def _clear_long(self, passages: Sequence[range], whole: Floats) -> Steps[None]:
        margins = yield list(map(self._showing, passages))
        flagged = [(each, row) for each, row in zip(passages, margins, strict=True) if self._excess(row) >= 0]
        has_insult = bool(self.chosen) or any(self._offensive.intersection(each) for each, _ in flagged)
        chance = has_insult * min(_CHANCE, _LEAST_SHARE * self._excess(np.vstack([whole, margins])).max())
        yield from together([self._clear(each, row, self.limits, chance) for each, row in flagged])
        yield from self._clear_runs(passages, 2 * chance)
        if not self.chosen:
            # No part is flagged alone, so the worst must make up for all that the whole is over by.
            worst = int(self._excess(margins).argmax())
            yield from self._clear(passages[worst], margins[worst], margins[worst] - (whole - self.limits))

    def _clear_runs(self, passages: Sequence[range], chance: float) -> Steps[None]:
        """Deal with what only several passages say together. Runs that are searched at once do not overlap."""
        for first in range(_RUN):
            if self.chosen and self._excess((yield [self._showing(range(len(self.words)))])[0]) < chance:
                return
            starts = range(first, max(len(passages) - _RUN + 1, 1), _RUN)
            runs = [range(passages[at].start, passages[at : at + _RUN][-1].stop) for at in starts]
            margins = yield list(map(self._showing, runs))
            excess = self._excess(margins)
            worst = [at for at in np.argsort(-excess, kind="stable")[:_MOST_RUNS] if excess[at] >= chance]
            yield from together([self._clear(runs[at], margins[at], self.limits, chance) for at in worst])

    def _clear(self, passage: range, margins: Floats, limits: Floats, chance: float = 0) -> Steps[bool]:
        """Hide the word that does most, again and again, until the passage is under its limits.

        Within `chance` of them, only a word that is flagged alone may go. A word's copies go with it, since a model
        may not miss one of them.
        """
        copies: dict[str, list[int]] = {}
        for place in passage:
            if place not in self.chosen:
                copies.setdefault(self._spelt[place], []).append(place)
        left = {places[0]: places for places in copies.values()}
        picked: dict[int, Floats] = {}
        gains: dict[int, float] = {}

        def without(words: Iterable[int]) -> str:
            return self._showing(passage, [place for word in words for place in copies[self._spelt[word]]])

        while (excess := (margins - limits).max()) >= 0:
            # Hiding 여자는 may well clear the flag, but it leaves the attack.
            names_too = bool(picked) or not self.chosen.keys().isdisjoint(passage)
            free = [
                w for w in left if (names_too or w not in self._names) and (excess >= chance or w in self._offensive)
            ]
            if not free:
                break
            # The outputs that are furthest over their limits count most.
            weights = np.maximum(margins - limits + 1, 0)
            weights /= weights.sum()
            # The likeliest go first. One insult may mask another, which is then known only by its score alone.
            alone = dict(zip(free, (self._alone[free] @ weights).tolist(), strict=True))
            by_gain = sorted(gains.keys() & free, key=lambda word: (-gains[word], word))
            likeliest = {*by_gain[:_RETRIED], *sorted(free, key=lambda word: -alone[word])[:_RETRIED]}
            after: dict[int, Floats] = {}
            for tried in (likeliest if picked or self._is_long else free, [] if picked else free):
                if words := sorted(set(tried) - after.keys()):
                    after |= zip(words, (yield [without([*picked, word]) for word in words]), strict=True)
                    gains |= {word: float((margins - after[word]) @ weights) for word in words}
                if any(gains[word] > _LEAST_SHARE * excess or word in self._offensive for word in after):
                    break
            if not (useful := [word for word in after if gains[word] > 0 or word in self._offensive]):
                break
            best = max(useful, key=lambda word: gains[word] / len(self._spelt[word]) ** 0.5 + alone[word] / 10)
            picked[best], margins = margins - after[best], after[best]
            del left[best]

        if excess >= 0 and picked:
            least = _LEAST_SHARE * max(gains[word] for word in picked)
            picked = {word: fall for word, fall in picked.items() if gains[word] >= least or word in self._offensive}
        else:
            for word in list(picked)[-2:0:-1]:
                if word not in self._offensive and ((yield [without(picked.keys() - {word})])[0] < limits).all():
                    del picked[word]
        for word, fall in picked.items():
            self.chosen |= dict.fromkeys([*copies[self._spelt[word]], *self._spaced_letters(word, gains)], fall)
        return bool(excess < 0)

    def _spaced_letters(self, word: int, gains: dict[int, float]) -> list[int]:
        """Hiding one letter of 바 보 clears the flag, but the word is both."""
        whole = [word] if is_lone_letter(self._spelt[word]) else []
        for place in whole:
            for beside in {place - 1, place + 1}.difference(whole):
                if gains.get(beside, 0) >= gains[word] / 2 > 0 and is_lone_letter(self._spelt[beside]):
                    whole.append(beside)
        return whole

    def _showing(self, passage: range, hidden: Iterable[int] = ()) -> str:
        """The passage with the marks that end it, less the chosen words and the `hidden` ones."""
        start = self.words[passage.start][0] if passage.start else 0
        end = self.words[passage.stop][0] if passage.stop < len(self.words) else len(self.text)
        places = sorted({*hidden, *(place for place in passage if place in self.chosen)})
        spans = [(self.words[at][0] - start, self.words[at][1] - start) for at in places]
        return (masked if self._with_asterisks else blanked)(self.text[start:end], spans)

    def _excess(self, margins: Floats) -> Floats:
        excess: Floats = (margins - self.limits).max(axis=-1)
        return excess
