"""Write a member's logits on BEEP!'s own tasks."""

from pathlib import Path

from ohae.pipeline import layout
from ohae.pipeline.scoring import score_sets
from ohae.pipeline.stage import run


def main(model: str, logits: str, *splits: str) -> None:
    # At full precision, so that a saved ensemble breaks ties as its weight search did.
    score_sets(Path(model), map(layout.task_comments, splits), Path(logits), quickly=False)


if __name__ == "__main__":
    run(main)
