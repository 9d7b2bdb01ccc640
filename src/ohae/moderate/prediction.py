"""Scores and labels for any number of texts, a batch at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from ohae.errors import OhaeError
from ohae.models.detector import Detector, open_detector
from ohae.models.heads import output_classes
from ohae.models.levels import HIDE, KEEP, REVIEW, Decision, scores_of
from ohae.moderate.lists import listed_table, settled_by
from ohae.outputs import may_hide
from ohae.text.normalise import normalise
from ohae.text.phrases import Match

T = TypeVar("T")

# Enough rows to sort into batches of one length, and few enough characters to bound memory on long texts.
_BATCH_ROWS = 1024
_BATCH_CHARACTERS = 100_000

ALLOW, BLOCK = "allow", "block"

_LETTER = re.compile(r"\w")
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these, but some readers end a line at them, terminals obey them, and UTF-8 has no lone surrogates.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class FlaggedSpan:
    """A phrase behind a flag.

    Attributes:
        start: Where it starts, in characters of the text as given.
        end: Where it ends, as in a slice.
        task: The flag that it counts towards.
        score: That output's score for the phrase when it is read alone. For a blocked phrase it is 1.

    Example:
        >>> import ohae
        >>> model = ohae.load(lambda texts: [0.9 if "바보" in text else 0.1 for text in texts])
        >>> model.predict("너는 정말 바보야!", spans=True)[0].spans
        [FlaggedSpan(start=6, end=9, task='hate', score=0.9)]
    """

    start: int
    end: int
    task: str
    score: float


@dataclass(frozen=True, repr=False)
class Prediction:
    """What a model says about one text. Two are equal when their `text`, `score` and `label` are.

    Attributes:
        text: The text as given.
        score: From 0 to 1, for `hate` or for the output that `task` chose. None for an empty text.
        label: `hate` or `not_hate`; for another output, such as `toxic`, `toxic` or `not_toxic`. None for an
            empty text.
        scores: Every output's score, by name. Empty for an empty text.
        flags: The outputs whose scores are at or over their thresholds. None is flagged without its parent.
            The flags of any block lists follow, and have no score.
        action: `hide`, `review` or `keep`. It takes every output and list into account.
        decided_by: `block` if the text has a blocked phrase, and `allow` if an allowed phrase changed its flags.
        spans: The phrases behind the flags, if they were asked for.
        masked: The text with an asterisk for each letter of those phrases, if it was asked for.

    Example:
        >>> import ohae
        >>> ohae.load(lambda texts: [0.9] * len(texts)).predict(["바보"])[0].flags
        ['hate']
    """

    text: str
    score: float | None
    label: str | None
    scores: dict[str, float] = field(default_factory=dict, compare=False, kw_only=True)
    flags: list[str] = field(default_factory=list, compare=False, kw_only=True)
    action: str = field(default=KEEP, compare=False, kw_only=True)
    decided_by: str | None = field(default=None, compare=False, kw_only=True)
    spans: list[FlaggedSpan] | None = field(default=None, compare=False, kw_only=True)
    masked: str | None = field(default=None, compare=False, kw_only=True)

    def __repr__(self) -> str:
        return f"Prediction({', '.join(f'{name}={getattr(self, name)!r}' for name in self.as_dict())})"

    def as_dict(self) -> dict[str, Any]:
        """The prediction as `ohae predict` prints it.

        Returns:
            `text`, `score`, `label`, `scores`, `flags` and `action`, and the other attributes that are not None.

        Example:
            >>> import ohae
            >>> ohae.load(lambda texts: [0.1] * len(texts)).predict("안녕")[0].as_dict()
            {'text': '안녕', 'score': 0.1, 'label': 'not_hate', 'scores': {'hate': 0.1}, 'flags': [], 'action': 'keep'}
        """
        fields: dict[str, Any] = {
            "text": self.text,
            "score": self.score,
            "label": self.label,
            "scores": self.scores,
            "flags": self.flags,
            "action": self.action,
        }
        if self.decided_by is not None:
            fields["decided_by"] = self.decided_by
        if self.spans is not None:
            fields["spans"] = [dict(vars(span)) for span in self.spans]
        if self.masked is not None:
            fields["masked"] = self.masked
        return fields


@lru_cache(maxsize=1)
def open_once(
    model: str | None,
    hate_labels: Sequence[str],
    task: str | None,
    quantise: bool,
    policy: str | None,
    surface: str | None,
) -> Detector:
    """For a process that is handed batch after batch."""
    detector = open_detector(model, hate_labels, task, quantise)
    if policy is None and surface is None:
        return detector
    from ohae.moderate.policy import under_policy

    return under_policy(detector, policy, surface)


def predict(detector: Detector, texts: Sequence[str], threshold: float | None = None) -> list[Prediction]:
    """`threshold` replaces that of the detector's chosen output. The other outputs keep their own."""
    detector = detector.at(threshold)
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise OhaeError(f'every text must be a string, but one is {wrong[0]!r}: give a missing text as ""')
    filled = [text for text in dict.fromkeys(texts) if has_content(text)]
    matches = detector.lists.find_in_each(filled) if detector.lists else []
    table = scores_of(listed_table(detector, filled, matches=matches))
    decisions = detector.decide(table)
    decided = _apply_lists(detector, filled, matches, decisions)
    rows, values = {text: row for row, text in enumerate(filled)}, table.tolist()
    outputs, chosen = detector.outputs, detector.output
    labels = output_classes(chosen)

    def prediction(text: str) -> Prediction:
        if (row := rows.get(text)) is None:
            return Prediction(text, None, None)
        flags, action = decisions[row]
        scores = dict(zip(outputs, values[row]))  # noqa: B905
        # A frozen dataclass's own constructor would take longer than all the rest.
        found = object.__new__(Prediction)
        fields = {
            "text": text,
            "score": scores[chosen],
            "label": labels[chosen in flags],
            "scores": scores,
            "flags": list(flags),
            "action": action,
            "decided_by": decided.get(text),
            "spans": None,
            "masked": None,
        }
        object.__setattr__(found, "__dict__", fields)
        return found

    return list(map(prediction, texts))


def needs_a_look(prediction: Prediction) -> bool:
    return prediction.action != KEEP


def has_content(text: str) -> bool:
    """Whether it has anything but spaces and invisible characters."""
    return bool(_LETTER.search(text) or normalise(text).strip())


def json_lines(rows: Iterable[Mapping[str, object]]) -> str:
    """A line of JSON for each row, which every reader and terminal takes as one line of text."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", "".join([_to_json(row) + "\n" for row in rows]))


def _apply_lists(
    detector: Detector, texts: Sequence[str], matches: Sequence[Sequence[Match]], decisions: list[Decision]
) -> dict[str, str]:
    """Add the lists' own flags to `decisions`, and return the texts that a list decided."""
    blocked = {row: {match.flag for match in found} - {None} for row, found in enumerate(matches) if found}
    allowed = [row for row, flags in blocked.items() if not flags]
    unlisted = detector.decide(scores_of(detector.margin_table([texts[row] for row in allowed]))) if allowed else []
    decided = {texts[row]: ALLOW for row, without in zip(allowed, unlisted, strict=True) if without != decisions[row]}
    chosen = detector.surface.actions if detector.surface else {}
    for row in blocked.keys() - allowed:
        own = [flag for flag in detector.lists.flags if flag in blocked[row] and not settled_by(detector, flag)]
        actions = [decisions[row].action, *(chosen.get(flag, HIDE if may_hide(flag) else REVIEW) for flag in own)]
        decisions[row] = Decision((*decisions[row].flags, *own), max(actions, key=(KEEP, REVIEW, HIDE).index))
        decided[texts[row]] = BLOCK
    return decided


def in_batches(
    rows: Iterable[T], characters: Callable[[T], int], must_wait: Callable[[], bool] | None = None
) -> Iterator[list[T]]:
    """A batch also ends where `must_wait` says that the next row has not arrived."""
    batch: list[T] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += characters(row)
        if len(batch) == _BATCH_ROWS or size >= _BATCH_CHARACTERS or (must_wait and must_wait()):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
