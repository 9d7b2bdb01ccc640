"""Train the forward and backward language model that redraws contexts."""

from ohae.corpora.records import read_records
from ohae.explain.sampler import train_sampler
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    texts = [record.text for record in read_records(layout.comments("train"))]
    train_sampler(texts, params.SAMPLER.read()).save(layout.SAMPLER)


if __name__ == "__main__":
    run(main)
