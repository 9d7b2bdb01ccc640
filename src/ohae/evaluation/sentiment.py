"""Two ways to tell whether a text's sentiment is negative."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.evaluation.description import Negative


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
