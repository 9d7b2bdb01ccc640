"""Write the release's logits on the texts that the packaged model learns from."""

from ohae.pipeline import layout
from ohae.pipeline.scoring import score_sets
from ohae.pipeline.stage import run


def main() -> None:
    score_sets(layout.RELEASE, [layout.DISTILLATION_TEXTS], layout.TEACHER_LOGITS.parent)


if __name__ == "__main__":
    run(main)
