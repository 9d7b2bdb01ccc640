"""Write a two-class model's logits on every set of one side, valid or test."""

from pathlib import Path

from ohae.pipeline import layout
from ohae.pipeline.scoring import score_sets
from ohae.pipeline.stage import run


def main(model: str, logits: str, part: str) -> None:
    score_sets(Path(model), layout.suite(part).glob("*.jsonl"), layout.side_logits(Path(logits), part))


if __name__ == "__main__":
    run(main)
