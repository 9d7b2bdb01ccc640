"""Opening a saved model of any kind."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from ohae.errors import OhaeError
from ohae.models.protocol import Classifier
from ohae.models.saved import MANIFEST, read_manifest, verify_weights

# Imported by name so that a model loads only its own libraries: torch and xgboost can clash on macOS.
KINDS = {
    "encoder": "ohae.models.encoder:EncoderClassifier",
    "ngram": "ohae.models.ngram:NgramClassifier",
    "boosted": "ohae.models.boosted:BoostedClassifier",
    "combined": "ohae.models.combined:CombinedClassifier",
    "hashed": "ohae.models.hashed.classifier:HashedClassifier",
    "exported": "ohae.models.exported:ExportedClassifier",
}


def load_classifier(folder: Path) -> Classifier:
    """Its logits are raw: the manifest has each output's calibration."""
    manifest = read_manifest(folder)
    if manifest.kind not in KINDS:
        raise OhaeError(f"{folder / MANIFEST}: kind must be one of {', '.join(KINDS)}, not {manifest.kind!r}")
    verify_weights(folder, manifest)
    try:
        model: Classifier = resolve_name(KINDS[manifest.kind]).load(folder, manifest)
        logits = model.logits(["안녕하세요"])
    except (OhaeError, ImportError):
        raise
    except Exception as error:  # The tokenizers library raises nothing narrower.
        reason = str(error).strip().partition("\n")[0]
        raise OhaeError(f"the model in {folder} is damaged, or its {MANIFEST} does not fit it: {reason}") from error
    if {task: values.shape[1] for task, values in logits.items()} != {t: len(c) for t, c in manifest.tasks.items()}:
        raise OhaeError(f"{folder / MANIFEST}: tasks does not fit the model's weights")
    if not all(np.isfinite(values).all() for values in logits.values()):
        raise OhaeError(f"the model in {folder} is damaged: its scores are not finite")
    return model
