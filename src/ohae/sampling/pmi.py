"""Pointwise mutual information between MeCab's tokens and the classes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from ohae.corpora.outputs import HATE, NOT_HATE
from ohae.corpora.records import Record
from ohae.text.morphemes import tokenise

# Under the `targeted` mapping, insults aimed at no group are a class of their own, as the thesis's table implies.
UNTARGETED = "untargeted"


def rank_by_pmi(records: Iterable[Record], smoothing: float) -> dict[str, list[tuple[str, float]]]:
    """For each class, every token with log p(w, c) / (p(w) p(c)), highest first, after add-k smoothing."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        counts[_class_of(record)].update(tokenise(record.text))
    by_word = sum(counts.values(), Counter[str]())
    by_class = {name: tokens.total() + smoothing * len(by_word) for name, tokens in counts.items()}
    total = sum(by_class.values())

    def pmi(word: str, name: str) -> float:
        given_word = (counts[name][word] + smoothing) / (by_word[word] + smoothing * len(counts))
        return math.log(given_word * total / by_class[name])

    return {
        name: sorted(((word, pmi(word, name)) for word in by_word), key=lambda pair: (-pair[1], pair[0]))
        for name in sorted(counts)
    }


def _class_of(record: Record) -> str:
    if record.labels[HATE]:
        return HATE
    return NOT_HATE if record.tags.get("hate", "none") == "none" else UNTARGETED
