"""Words that no list names, but that push harmless texts over the threshold.

Counting finds the suspects, and hiding each one tells a cause from a word that only keeps a keyword company.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median
from typing import Any

from ohae.evaluation.audit.material import Scored
from ohae.evaluation.audit.rates import rate_of
from ohae.evaluation.audit.settings import LONGEST_PROBED, AuditSettings
from ohae.models.detector import Detector
from ohae.sampling.draws import draw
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


@dataclass(frozen=True)
class Use:
    row: int
    spans: list[Span]


def unlisted_words(texts: Sequence[str], matcher: KeywordMatcher) -> dict[str, list[Use]]:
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


def find_triggers(
    detector: Detector, harmless: Sequence[Scored], words: dict[str, list[Use]], cut: float, settings: AuditSettings
) -> list[dict[str, Any]]:
    """`words` are those of the `harmless` texts."""
    rates = {word: rate_of(harmless[use.row].margin >= cut for use in uses) for word, uses in words.items()}
    suspects = [word for word in words if rates[word]["count"] >= _FEWEST_FALSE_ALARMS]
    trials: list[tuple[str, Use]] = []
    for word in sorted(suspects, key=lambda word: (-rates[word]["low"], word)):
        flagged = [use for use in words[word] if harmless[use.row].margin >= cut]
        chosen = sorted(flagged, key=lambda use: draw(settings.seed, word, use.row))[:_TRIALS_PER_WORD]
        if len(trials) + len(chosen) > settings.trigger_rows:
            break
        trials += [(word, use) for use in chosen]
    if not trials:
        return []

    hidden = detector.margins([harmless[use.row].record.text for _, use in trials], [use.spans for _, use in trials])
    outcomes = defaultdict(list)
    for (word, use), margin in zip(trials, hidden.tolist(), strict=True):
        outcomes[word].append((harmless[use.row].margin - margin, margin < cut, harmless[use.row].record.text))
    triggers = [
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
