"""Train the forward and backward language model that redraws contexts."""

from pathlib import Path

from common import params, run
from ohae.corpora.records import read_records
from ohae.explain.contexts import SamplerSettings
from ohae.training.language_model import train_sampler


def main() -> None:
    texts = [record.text for record in read_records(Path("data/comments/train.jsonl"))]
    train_sampler(texts, params("sampler", SamplerSettings)).save(Path("data/sampler"))


if __name__ == "__main__":
    run(main)
