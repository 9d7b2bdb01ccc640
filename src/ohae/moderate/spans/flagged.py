"""The phrases behind a flag, and the text with those phrases hidden."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ohae.models.detector import Detector
from ohae.models.levels import log_odds, scores_of
from ohae.models.protocol import Floats
from ohae.moderate.prediction import FlaggedSpan, Prediction, in_batches
from ohae.moderate.spans.search import Search, Steps, together
from ohae.moderate.spans.words import blanked, masked, words_of
from ohae.outputs import PROFANITY, TOXIC, ancestors, may_hide
from ohae.text.normalise import Span

# A text that is scored again in another batch may differ in its last digits.
_ROUNDING = 1e-4


def with_spans(detector: Detector, predictions: Sequence[Prediction], mask: bool = False) -> list[Prediction]:
    """Fill each prediction's `spans` and, with `mask`, its `masked`. Only flagged texts cost any scoring."""
    flagged = {each.text: each for each in predictions if each.flags}
    spans: dict[str, list[FlaggedSpan]] = {}
    thresholds = log_odds(list(detector.thresholds.values())) - _ROUNDING

    def find(prediction: Prediction) -> Steps[None]:
        spans[prediction.text] = yield from _spans_of(detector, thresholds, prediction)

    steps = together(list(map(find, flagged.values())))
    with suppress(StopIteration):
        texts = next(steps)
        while True:
            texts = steps.send(_margins(detector, texts))
    return [_filled(each, spans.get(each.text, []), mask) for each in predictions]


def _spans_of(detector: Detector, thresholds: Floats, prediction: Prediction) -> Steps[list[FlaggedSpan]]:
    text, scored, outputs = prediction.text, prediction.scores, detector.outputs
    blocked, unlisted = _apart_from_lists(detector, text)
    # A flag that only came with a child's, or that goes with its parent's, need not be cleared by itself.
    reached = {
        name for name in outputs if name in prediction.flags and scored[name] >= detector.settings[name].threshold
    }
    causes = {name for name in reached if name == detector.output or reached.isdisjoint(ancestors(name))}
    if not causes:
        return blocked
    limits = np.where([name in causes for name in outputs], thresholds, np.inf)
    search = Search(unlisted, words_of(unlisted), limits, np.where(np.array(outputs) == PROFANITY, thresholds, np.inf))
    [whole] = [log_odds(list(scored.values()))] if unlisted == text else (yield [unlisted])
    yield from search.run(whole)

    phrases = list(_phrases(text, search))
    scores = scores_of((yield [text[start:end] for (start, end), _ in phrases])) if phrases else np.empty(0)
    flagged = [column for column, name in enumerate(outputs) if name in causes]
    preferred = outputs.index(detector.output) if detector.output in causes else flagged[0]
    found = []
    for (span, falls), alone in zip(phrases, scores, strict=True):
        # A phrase is put down to the preferred output, unless it does much more for another.
        most = max(flagged, key=falls.__getitem__)
        column = most if falls[most] > max(2 * falls[preferred], 0) else preferred
        found.append(FlaggedSpan(*span, outputs[column], float(alone[column])))
    return sorted([*blocked, *found], key=lambda span: span.start)


def _apart_from_lists(detector: Detector, text: str) -> tuple[list[FlaggedSpan], str]:
    """The spans of what is blocked, and the text without them or what is allowed. A phrase takes its whole words."""
    if not (matches := detector.lists.find(text)):
        return [], text
    words = words_of(text)
    starts, ends = [start for start, _ in words], [end for _, end in words]
    found = []
    for (start, end), flag, is_pattern in matches:
        if flag:
            touched = [] if is_pattern else words[bisect_right(ends, start) : bisect_left(starts, end)]
            found.append((min([start, *(low for low, _ in touched)]), max([end, *(high for _, high in touched)]), flag))
    blocked: list[FlaggedSpan] = []
    for start, end, flag in sorted(found):
        if blocked and start < blocked[-1].end:
            blocked[-1] = replace(blocked[-1], end=max(end, blocked[-1].end))
        else:
            blocked.append(FlaggedSpan(start, end, flag, 1.0))
    return blocked, blanked(text, [*(match.span for match in matches), *((each.start, each.end) for each in blocked)])


def _phrases(text: str, search: Search) -> Iterator[tuple[Span, Floats]]:
    """Each run of chosen words that only a space separates, with the sum of their falls."""
    runs: list[list[int]] = []
    for place in sorted(search.chosen):
        if runs and text[search.words[runs[-1][-1]][1] : search.words[place][0]] == " ":
            runs[-1].append(place)
        else:
            runs.append([place])
    for run in runs:
        yield (search.words[run[0]][0], search.words[run[-1]][1]), np.sum([search.chosen[at] for at in run], axis=0)


def _margins(detector: Detector, texts: Sequence[str]) -> Floats:
    """A row for each text, and a column for each output. A text that many searches ask for is scored once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    tables = [detector.margin_table(batch) for batch in in_batches(rows, len)] or [detector.margin_table([])]
    # Beyond this, a prediction's score no longer tells its margin.
    return np.concatenate(tables).clip(*log_odds([0.0, 1.0]))[[rows[text] for text in texts]]


def _filled(prediction: Prediction, spans: list[FlaggedSpan], mask: bool) -> Prediction:
    # A cry for help stays readable. In an attack, the same words urge harm on someone else.
    hiding = [(span.start, span.end) for span in spans if may_hide(span.task) or TOXIC in prediction.flags]
    hidden = masked(prediction.text, hiding) if mask else None
    return replace(prediction, spans=list(spans), masked=hidden)
