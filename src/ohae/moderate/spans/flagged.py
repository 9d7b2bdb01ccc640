"""The phrases behind a flag, and the text with those phrases hidden."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ohae.models.detector import Detector
from ohae.models.levels import log_odds, scores_of
from ohae.models.protocol import Floats
from ohae.moderate.lists import listed_table, lists_of
from ohae.moderate.prediction import FlaggedSpan, Prediction, in_batches
from ohae.moderate.spans.search import Passage, Search, Trial, search
from ohae.moderate.spans.words import masked, words_of
from ohae.text.normalise import Span

# Leaving out each word costs the square of a text's length, so a long text is searched in its worst passages only.
_PASSAGE_WORDS = 32
_PASSAGE_CHARACTERS = 400
_MOST_PASSAGES = 32

# A text that is scored again in another batch may differ in its last digits.
_ROUNDING = 1e-4


def with_spans(detector: Detector, predictions: Sequence[Prediction], mask: bool = False) -> list[Prediction]:
    """Fill each prediction's `spans` and, with `mask`, its `masked`. Only flagged texts cost any scoring."""
    flagged = {each.text: _Flagged.of(detector, each) for each in predictions if each.flags}
    searches = [(row, first, search(passage)) for row in flagged.values() for first, passage in row.passages(detector)]
    for (row, first, _), falls in zip(searches, _run_together(detector, [each for *_, each in searches]), strict=True):
        row.falls |= {first + place: fall for place, fall in falls.items()}

    phrases = {text: list(row.phrases()) for text, row in flagged.items()}
    alone = [(text[start:end], ()) for text, found in phrases.items() for start, end, _ in found]
    scores, outputs = iter(scores_of(_margins(detector, alone)).tolist()), list(detector.thresholds)
    spans = {
        text: [FlaggedSpan(start, end, outputs[output], next(scores)[output]) for start, end, output in found]
        for text, found in phrases.items()
    }
    return [_filled(each, spans.get(each.text, []) if each.flags else [], mask) for each in predictions]


@dataclass
class _Flagged:
    """A flagged text, and the words that have been chosen in it."""

    text: str
    words: list[Span]
    blocked: set[int]
    margins: Floats
    limits: Floats
    preferred: int
    """The flagged output that a phrase is put down to, unless it does much more for another."""
    falls: dict[int, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, detector: Detector, prediction: Prediction) -> "_Flagged":
        text, flags, outputs = prediction.text, prediction.flags, list(detector.thresholds)
        margins, thresholds = log_odds([[prediction.scores[o] for o in outputs], list(detector.thresholds.values())])
        limits = np.where([output in flags for output in outputs], np.minimum(thresholds, margins) - _ROUNDING, np.inf)
        words, blocked = words_of(text), set[int]()
        if detector.lists and (listed := lists_of(detector.lists).find(text)):
            allowed = {at for start, end in listed.allowed for at in range(start, end)}
            words = _covering([word for word in words if not allowed.issuperset(range(*word))], listed.blocked)
            ends = [end for _, end in words]
            blocked = {bisect_left(ends, end) for _, end in listed.blocked}
        preferred = outputs.index(detector.output if detector.output in flags else flags[0])
        return cls(text, words, blocked, margins, limits, preferred)

    def passages(self, detector: Detector) -> list[tuple[int, Passage]]:
        """The passages to search, each with the place of its first word."""
        runs = list(_runs(self.words))
        if len(runs) == 1 and len(self.text) <= _PASSAGE_CHARACTERS:
            known = None if self.blocked else self.margins
            return [(0, Passage(self.text, self.words, sorted(self.blocked), self.limits, known))]
        parts = [self._part(run) for run in runs]
        margins = _margins(detector, [part.occluding([]) for part in parts])
        excess = (margins - self.limits).max(axis=1)
        worst = np.argsort(-excess, kind="stable")[:_MOST_PASSAGES].tolist()
        if flagged_alone := [index for index in worst if excess[index] >= 0]:
            return [(runs[index].start, replace(parts[index], margins=margins[index])) for index in flagged_alone]
        # No part is flagged alone, so the worst must make up for all that the whole is over by.
        return [
            (runs[i].start, replace(parts[i], margins=margins[i], limits=margins[i] - (self.margins - self.limits)))
            for i in ([] if self.blocked else worst[:1])
        ]

    def phrases(self) -> Iterator[tuple[int, int, int]]:
        """The start, end and output of each run of chosen words that only a space separates."""
        runs: list[list[int]] = []
        for place in sorted(self.blocked | self.falls.keys()):
            if runs and self.text[self.words[runs[-1][-1]][1] : self.words[place][0]] == " ":
                runs[-1].append(place)
            else:
                runs.append([place])
        for run in runs:
            output = self.preferred
            if self.blocked.isdisjoint(run):
                falls = np.where(np.isfinite(self.limits), sum(self.falls[place] for place in run), -np.inf)
                output = int(falls.argmax()) if falls.max() > max(2 * falls[output], 0) else output
            yield self.words[run[0]][0], self.words[run[-1]][1], output

    def _part(self, run: range) -> Passage:
        start, end = self.words[run[0]][0], self.words[run[-1]][1]
        words = [(low - start, high - start) for low, high in self.words[run.start : run.stop]]
        blocked = [place - run.start for place in run if place in self.blocked]
        return Passage(self.text[start:end], words, blocked, self.limits, None)


def _runs(words: Sequence[Span]) -> Iterator[range]:
    first = 0
    for place, (_, end) in enumerate(words):
        if place > first and (place - first == _PASSAGE_WORDS or end - words[first][0] > _PASSAGE_CHARACTERS):
            yield range(first, place)
            first = place
    if words:
        yield range(first, len(words))


def _covering(words: Sequence[Span], phrases: Sequence[Span]) -> list[Span]:
    """The words, with each phrase and the words that it touches joined into one."""
    joined: list[Span] = []
    for start, end in sorted([*words, *phrases]):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _run_together(detector: Detector, searches: Sequence[Search]) -> list[dict[int, Floats]]:
    """Each search's result. A round scores the next trials of all that are not finished."""
    results: list[dict[int, Floats]] = [{} for _ in searches]
    answers: dict[int, Floats | None] = dict.fromkeys(range(len(searches)))
    while answers:
        asked: dict[int, list[Trial]] = {}
        for index, answer in answers.items():
            try:
                asked[index] = next(searches[index]) if answer is None else searches[index].send(answer)
            except StopIteration as finished:
                results[index] = finished.value
        margins, done = _margins(detector, [trial for trials in asked.values() for trial in trials]), 0
        answers = {index: margins[done : (done := done + len(trials))] for index, trials in asked.items()}
    return results


def _margins(detector: Detector, trials: Sequence[Trial]) -> Floats:
    """A row for each trial, and a column for each output."""
    tables = [np.empty((0, len(detector.outputs)))]
    for batch in in_batches(trials, lambda trial: len(trial[0])):
        texts, occluded = [text for text, _ in batch], [spans for _, spans in batch]
        tables.append(listed_table(detector, texts, occluded if any(occluded) else None))
    # Beyond this, a prediction's score no longer tells its margin.
    return np.concatenate(tables).clip(*log_odds([0.0, 1.0]))


def _filled(prediction: Prediction, spans: list[FlaggedSpan], mask: bool) -> Prediction:
    hidden = masked(prediction.text, [(span.start, span.end) for span in spans]) if mask else None
    return replace(prediction, spans=list(spans), masked=hidden)
