"""Fit the packaged model to the release's scores."""

from ohae.corpora.records import read_records
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.distillation import soft_targets
from ohae.pipeline.stage import run
from ohae.training.student import fit_student


def main() -> None:
    settings, teacher = params.RELEASE.read().packaged, Scores.load(layout.TEACHER_LOGITS)
    records = read_records(layout.DISTILLATION_TEXTS)
    targets = soft_targets(records, teacher, settings.label_share)
    fit_student([r.text for r in records], targets, list(teacher.outputs), settings.student).save(layout.STUDENT)


if __name__ == "__main__":
    run(main)
