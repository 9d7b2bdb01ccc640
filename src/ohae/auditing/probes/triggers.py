"""Words that no list names, but that push harmless texts over the threshold.

Counting finds the suspects, and hiding each one tells a cause from a word that only keeps a keyword company.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mean, median
from typing import TypedDict

from ohae.auditing.probe import SetProbe
from ohae.auditing.sets import ScoredModel
from ohae.auditing.settings import LONGEST_PROBED, AuditSettings
from ohae.auditing.wording import Wording
from ohae.corpora.draws import draw
from ohae.metrics.intervals import Rate, rate_of
from ohae.moderate.lists import listed_margins
from ohae.text.keywords import KeywordMatcher
from ohae.text.morphemes import morphemes
from ohae.text.normalise import Span, align

# Nouns, pronouns, verbs, adjectives, roots, adverbs, exclamations, foreign words and what MeCab does not know.
_CONTENT_TAGS = ("NNG", "NNP", "NP", "VV", "VA", "XR", "MAG", "IC", "SL", "UN")
_FEWEST_FALSE_ALARMS = 2
_TRIALS_PER_WORD = 4
_LEAST_FALL = 0.5
"""In logits: hiding the word takes two fifths off the odds of hate."""
_MOST_TRIGGERS = 12
_NAMED_TRIGGERS = 5


@dataclass(frozen=True)
class Use:
    row: int
    spans: list[Span]


class Trigger(TypedDict):
    word: str
    fpr: Rate
    importance: float
    """The mean fall, in logits, when the word is hidden."""
    cleared: Rate
    example: str


class Triggers(SetProbe[list[Trigger]]):
    key = "triggers"
    rescores = True

    @cached_property
    def _words(self) -> dict[str, list[Use]]:
        return _unlisted_words(self.sets.harmless_texts, self.sets.keywords.matcher())

    def measure(self, model: ScoredModel) -> list[Trigger]:
        if sum(row.flagged for row in model.harmless) < _FEWEST_FALSE_ALARMS:
            return []
        return _find_triggers(model, self._words, self.settings)

    @staticmethod
    def summary(found: list[Trigger], model: str, say: Wording) -> Iterator[str]:
        if words := ", ".join(trigger["word"] for trigger in found[:_NAMED_TRIGGERS]):
            yield say(
                f"Words on no list that raise false alarms: {words}.", f"목록 밖에서 오탐을 부르는 단어: {words}."
            )


def _unlisted_words(texts: Sequence[str], matcher: KeywordMatcher) -> dict[str, list[Use]]:
    """Where each content word is, unless it is a keyword or a part of one."""
    uses = defaultdict(list)
    for row, text in enumerate(texts):
        if len(text) <= LONGEST_PROBED:
            aligned, keywords = align(text), [match.span for match in matcher.find(text)]
            spans = defaultdict(list)
            for morpheme in morphemes(aligned.text):
                start, end = aligned.typed((morpheme.start, morpheme.end))
                if morpheme.tag.startswith(_CONTENT_TAGS) and not any(a < end and start < b for a, b in keywords):
                    spans[aligned.text[morpheme.start : morpheme.end]].append((start, end))
            for word, its_spans in spans.items():
                uses[word].append(Use(row, its_spans))
    return uses


def _find_triggers(model: ScoredModel, words: dict[str, list[Use]], settings: AuditSettings) -> list[Trigger]:
    harmless, detector = model.harmless, model.detector
    rates = {word: rate_of(harmless[use.row].flagged for use in uses) for word, uses in words.items()}
    suspects = [word for word in words if rates[word]["count"] >= _FEWEST_FALSE_ALARMS]
    trials: list[tuple[str, Use]] = []
    for word in sorted(suspects, key=lambda word: (-rates[word]["low"], word)):
        flagged = [use for use in words[word] if harmless[use.row].flagged]
        chosen = sorted(flagged, key=lambda use: draw(settings.seed, word, use.row))[:_TRIALS_PER_WORD]
        if len(trials) + len(chosen) > settings.trigger_rows:
            break
        trials += [(word, use) for use in chosen]
    if not trials:
        return []

    hidden = listed_margins(
        detector, [harmless[use.row].record.text for _, use in trials], [use.spans for _, use in trials]
    )
    outcomes = defaultdict(list)
    for (word, use), margin in zip(trials, hidden.tolist(), strict=True):
        outcomes[word].append(
            (harmless[use.row].margin - margin, margin < model.boundary, harmless[use.row].record.text)
        )
    triggers: list[Trigger] = [
        {
            "word": word,
            "fpr": rates[word],
            "importance": mean(fall for fall, _, _ in tried),
            "cleared": rate_of(cleared for _, cleared, _ in tried),
            "example": max(tried)[2],
        }
        for word, tried in outcomes.items()
        if median(fall for fall, _, _ in tried) >= _LEAST_FALL
    ]
    return sorted(triggers, key=lambda trigger: trigger["importance"], reverse=True)[:_MOST_TRIGGERS]
