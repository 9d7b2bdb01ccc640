"""Write the release's logits on the texts that the packaged model learns from."""

from ohae.corpora.records import read_records
from ohae.pipeline import layout
from ohae.pipeline.stage import run
from ohae.pipeline.teaching import teacher_scores


def main() -> None:
    teacher_scores(layout.RELEASE, read_records(layout.DISTILLATION_TEXTS)).save(layout.TEACHER_LOGITS)


if __name__ == "__main__":
    run(main)
