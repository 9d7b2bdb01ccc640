"""Describe the training comments and each test set: length, n-grams and sentiment."""

from pathlib import Path
from statistics import fmean

from common import note, params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.corpora.tasks import BINARY, HATE
from ohae.evaluation.description import DescriptionSettings, describe, sentiment_by_class
from ohae.evaluation.sentiment import fitted_sentiment, pretrained_sentiment
from ohae.report.data_plots import plot_lengths


def main() -> None:
    settings = params("describe", DescriptionSettings)
    train = read_records(Path("data/comments/train.jsonl"))
    sets = {"train": train} | {
        d: read_records(Path(f"data/sets/test/{d}.jsonl")) for d in params("domains", dict[str, object])
    }
    texts = {name: [record.text for record in records] for name, records in sets.items() if records}
    metrics = {name: describe(rows, settings.rows) for name, rows in texts.items()}

    examples = read_records(Path("data/corpus/sentiment.jsonl"))
    if settings.sentiment_checkpoint or examples:
        checkpoint = settings.sentiment_checkpoint
        is_negative = pretrained_sentiment(checkpoint) if checkpoint else fitted_sentiment(examples)
        negative = {name: is_negative(rows) for name, rows in texts.items()}
        for name, flags in negative.items():
            metrics[name]["negative"] = fmean(flags)
        metrics["train"] |= sentiment_by_class(negative["train"], [record.tags[BINARY] == HATE for record in train])

    save_metrics("metrics/data/description.json", metrics)
    plot_lengths(Path("metrics/data/lengths.png"), {name: list(map(len, rows)) for name, rows in texts.items()}, note())


if __name__ == "__main__":
    run(main)
