"""Describing a set of texts as the thesis does."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
from pydantic import Field

from ohae.corpora.outputs import HATE
from ohae.corpora.records import Record
from ohae.sampling.draws import draw
from ohae.settings import Settings

Negative = Callable[[Sequence[str]], list[bool]]
"""Whether each text's sentiment is negative."""

_PUNCTUATION_OR_JAMO = re.compile(r"[^\w\s]|[_\u1100-\u11ff\u3130-\u318f]")


class DescriptionSettings(Settings):
    """The `describe` block of the parameters."""

    rows: int = Field(ge=1)
    """Distinct n-grams grow with a set's size, so every set is counted on at most this many texts."""
    sentiment_checkpoint: str | None
    """A classifier with a label `negative`. Null fits n-grams on the sources used for `sentiment`."""


def describe_sets(
    sets: Mapping[str, Sequence[Record]], rows: int, is_negative: Negative | None
) -> dict[str, dict[str, float]]:
    """Each set's description, with its share of negative texts. For `train`, that share is also given by class."""
    found = {name: describe([record.text for record in records], rows) for name, records in sets.items()}
    if is_negative:
        negative = {name: is_negative([record.text for record in records]) for name, records in sets.items()}
        for name, flags in negative.items():
            found[name]["negative"] = fmean(flags)
        found["train"] |= sentiment_by_class(negative["train"], [r.labels.get(HATE, False) for r in sets["train"]])
    return found


def describe(texts: Sequence[str], rows: int) -> dict[str, float]:
    """N-grams are of words between spaces."""
    words = [_PUNCTUATION_OR_JAMO.sub("", text).split() for text in sorted(texts, key=draw)[:rows]]
    return {
        "texts": len(texts),
        "mean_length": float(np.mean([len(text) for text in texts])),
        "unigrams": len({word for row in words for word in row}),
        "bigrams": len({pair for row in words for pair in pairwise(row)}),
    }


def sentiment_by_class(negative: Sequence[bool], is_hate: Sequence[bool]) -> dict[str, float]:
    """For two binary variables, Spearman's correlation is Pearson's."""
    flags, hate = np.array(negative), np.array(is_hate)
    return {
        "negative_of_hate": float(flags[hate].mean()),
        "negative_of_not_hate": float(flags[~hate].mean()),
        "spearman": float(np.corrcoef(flags, hate)[0, 1]) if flags.std() else float("nan"),
    }
