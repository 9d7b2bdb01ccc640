"""Scoring the many texts that a student learns from."""

from collections.abc import Sequence
from pathlib import Path

from ohae.corpora.records import Record
from ohae.models.inference import best_device, mixed_precision
from ohae.models.loading import load_classifier
from ohae.models.quantised import quantise_classifier
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores

# With fewer, making the 8-bit graph takes longer than it saves.
_TEXTS_WORTH_QUANTISING = 10_000


def teacher_scores(model: Path, records: Sequence[Record]) -> Scores:
    """The encoder runs in 8 bits or in bf16, whose rounding is far below the student's own error."""
    teacher, device = load_classifier(model), best_device()
    if len(records) >= _TEXTS_WORTH_QUANTISING and device.type == "cpu":
        quantise_classifier(str(model), teacher)
    with mixed_precision(device):
        return Scores.of(teacher, records, read_manifest(model).every_output)
