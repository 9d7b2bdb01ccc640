"""Describe the training comments and each test set: length, n-grams and sentiment."""

from ohae.corpora.records import read_records
from ohae.corpora.sets.harmless import POSTS
from ohae.papers.thesis.data_plots import plot_lengths
from ohae.papers.thesis.description import describe_sets, sentiment_model
from ohae.pipeline import layout, params
from ohae.pipeline.stage import note, run, save_metrics


def main() -> None:
    settings = params.DESCRIBE.read()
    sets = {"train": read_records(layout.comments("train"))}
    paths = (layout.harmless_set("test", domain) for domain in (*params.DOMAINS.names(), POSTS))
    sets |= {path.stem: read_records(path) for path in paths if path.exists()}
    sets = {name: records for name, records in sets.items() if records}
    is_negative = sentiment_model(settings.sentiment_checkpoint, read_records(layout.corpus("sentiment")))
    save_metrics(layout.data_metrics("description.json"), describe_sets(sets, settings.rows, is_negative))
    lengths = {name: [len(record.text) for record in records] for name, records in sets.items()}
    plot_lengths(layout.data_metrics("lengths.png"), lengths, note())


if __name__ == "__main__":
    run(main)
