"""Fit the packaged model to the release's scores, and to a score of 0 on the harmless texts."""

import numpy as np

from ohae.corpora.records import read_records
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.distillation import inherited_table, soft_targets
from ohae.pipeline.stage import run
from ohae.training.student import fit_student


def main() -> None:
    settings, teacher = params.RELEASE.read().packaged, Scores.load(layout.TEACHER_LOGITS)
    taught, harmless = read_records(layout.DISTILLATION_TEXTS), read_records(layout.DISTILLATION_HARMLESS)
    targets = soft_targets(taught, teacher, settings.label_share, settings.temperature, settings.label_shares)
    targets = np.pad(targets, ((0, len(harmless)), (0, 0)))
    weights = [1] * len(taught) + [settings.harmless_weight] * len(harmless)
    texts = [record.text for record in (*taught, *harmless)]
    wide = inherited_table(layout.RELEASE) if settings.inherit else None
    fit_student(texts, targets, list(teacher.outputs), settings.student, weights, wide).save(layout.STUDENT)


if __name__ == "__main__":
    run(main)
