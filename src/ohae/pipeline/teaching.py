"""Scoring the many texts that a student learns from."""

from collections.abc import Sequence
from pathlib import Path

from ohae.corpora.records import Record
from ohae.models.encoder.inference import best_device
from ohae.models.encoder.quantised import quantise_scorer
from ohae.models.loading import load_scorer
from ohae.models.saved import read_manifest
from ohae.models.scores import Scores

# With fewer, making the 8-bit graph takes longer than it saves.
_TEXTS_WORTH_QUANTISING = 10_000


def teacher_scores(model: Path, records: Sequence[Record]) -> Scores:
    """On a CPU the encoder runs in 8 bits, whose rounding is far below the student's own error."""
    teacher, manifest = load_scorer(model), read_manifest(model)
    if len(records) >= _TEXTS_WORTH_QUANTISING and best_device().type == "cpu":
        quantise_scorer(str(model), teacher)
    return Scores.of(teacher, records, manifest.outputs)
