"""Write a model's logits on every set of both sides."""

from pathlib import Path

from ohae.pipeline import layout
from ohae.pipeline.scoring import saved_model, write_logits
from ohae.pipeline.stage import run


def main(model: str, logits: str) -> None:
    write_logits(saved_model(Path(model)), Path(logits), whole=Path(logits) in layout.SCORED_WHOLE)


if __name__ == "__main__":
    run(main)
