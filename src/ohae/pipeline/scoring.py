"""Writing a saved model's logits. Everything after this reads logits, not models."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from ohae.corpora.records import read_records
from ohae.models.loading import load_scorer
from ohae.models.saved import MANIFEST, read_manifest
from ohae.models.scores import Scores


def score_sets(model: Path, sets: Iterable[Path], folder: Path, quickly: bool = True) -> None:
    """With `quickly`, an encoder runs in bf16 where that is quicker, which moves a logit by a few hundredths."""
    scorer, calibration = load_scorer(model), read_manifest(model).outputs
    with _mixed_precision() if quickly and _has_encoder(model) else nullcontext():
        for path in sorted(sets):
            Scores.of(scorer, read_records(path), calibration).save(folder / f"{path.stem}.json")


def _has_encoder(model: Path) -> bool:
    return any(read_manifest(path.parent).kind == "encoder" for path in model.rglob(MANIFEST))


def _mixed_precision() -> AbstractContextManager[object]:
    from ohae.models.encoder.inference import best_device, mixed_precision

    return mixed_precision(best_device())
