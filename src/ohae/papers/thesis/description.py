"""Describing a set of texts as the thesis does: by length, and by how often the sentiment is negative."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
from pydantic import Field
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.outputs import HATE
from ohae.settings import Settings

Negative = Callable[[Sequence[str]], list[bool]]
"""Whether each text's sentiment is negative."""


def sentiment_model(checkpoint: str | None, examples: Sequence[Record]) -> Negative | None:
    """The checkpoint if one is named, or else n-grams fitted on the examples. None with neither."""
    if checkpoint:
        return pretrained_sentiment(checkpoint)
    return fitted_sentiment(examples) if examples else None


def fitted_sentiment(records: Sequence[Record]) -> Negative:
    """Negative against positive, leaving neutral rows out, like the thesis's two-class model."""
    polar = [record for record in records if record.tags["sentiment"] != "neutral"]
    model = make_pipeline(TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), min_df=2), LogisticRegression(C=4))
    model.fit([record.text for record in polar], [record.tags["sentiment"] == "negative" for record in polar])
    return lambda texts: model.predict(texts).tolist()


def pretrained_sentiment(checkpoint: str) -> Negative:
    """A Transformers classifier that has a label `negative`."""
    from transformers import pipeline

    try:
        classify = pipeline("text-classification", checkpoint, truncation=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise OhaeError(f"cannot load the sentiment checkpoint {checkpoint}") from error
    labels = list((classify.model.config.id2label or {}).values())
    if "negative" not in labels:
        raise OhaeError(f"{checkpoint} has no label 'negative', only {', '.join(labels)}")
    return lambda texts: [result["label"] == "negative" for result in classify(list(texts), batch_size=32)]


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
