"""Write a model's logits on sets of records. Everything after this reads logits, not models."""

from pathlib import Path

from common import run
from ohae.corpora.records import read_records
from ohae.models.loading import load_classifier
from ohae.models.scores import Scores


def main(model: str, output: str, *inputs: str) -> None:
    """Each input is a file of records, or a stage's folder of them."""
    classifier = load_classifier(Path(model))
    for given in map(Path, inputs):
        for path in sorted(given.glob("*.jsonl")) if given.is_dir() else [given]:
            target = Path(output, path.relative_to(given.parent)).with_suffix(".json")
            Scores.of(classifier, read_records(path)).save(target)


if __name__ == "__main__":
    run(main)
