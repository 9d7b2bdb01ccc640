"""Opening a saved model of any kind."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from ohae.errors import OhaeError
from ohae.models.heads import class_logits
from ohae.models.protocol import Scorer
from ohae.models.saved import MANIFEST, read_manifest, verify_weights

# Imported by name so that a model loads only its own libraries: torch and xgboost can clash on macOS.
KINDS = {
    "encoder": "ohae.models.encoder.scorer:EncoderScorer",
    "exported": "ohae.models.encoder.exported:ExportedEncoder",
    "ngram": "ohae.models.ngram:NgramScorer",
    "adapted": "ohae.models.adapted:AdaptedScorer",
    "boosted": "ohae.models.boosted:BoostedScorer",
    "combined": "ohae.models.combined:CombinedScorer",
    "hashed": "ohae.models.hashed.scorer:HashedScorer",
    "corrected": "ohae.models.corrected:CorrectedScorer",
    "passages": "ohae.models.passages.scorer:PassageScorer",
}

PACKAGED_FOLDER = Path(__file__).parents[1] / "packaged"
PACKAGED = "packaged"
"""What results call the model that ships inside the package, since its folder's path means nothing to their readers."""


def load_scorer(folder: Path) -> Scorer:
    """Its margins are raw: the manifest has each output's calibration."""
    manifest = read_manifest(folder)
    if manifest.kind not in KINDS:
        raise OhaeError(f"{folder / MANIFEST}: kind must be one of {', '.join(KINDS)}, not {manifest.kind!r}")
    verify_weights(folder, manifest)
    try:
        model: Scorer = resolve_name(KINDS[manifest.kind]).load(folder, manifest)
        logits = class_logits(model, ["안녕하세요"])
    except (OhaeError, ImportError):
        raise
    except Exception as error:  # The tokenizers library raises nothing narrower.
        reason = str(error).strip().partition("\n")[0]
        raise OhaeError(f"the model in {folder} is damaged, or its {MANIFEST} does not fit it: {reason}") from error
    if {name: values.shape[1] for name, values in logits.items()} != {n: len(c) for n, c in manifest.heads.items()}:
        raise OhaeError(f"{folder / MANIFEST}: {'tasks' if manifest.tasks else 'outputs'} does not fit the weights")
    if not all(np.isfinite(values).all() for values in logits.values()):
        raise OhaeError(f"the model in {folder} is damaged: its scores are not finite")
    return model


def packaged_folder() -> Path:
    if not (PACKAGED_FOLDER / MANIFEST).is_file():
        raise OhaeError("this copy of ohae has no packaged model: name a model, or install ohae again")
    return PACKAGED_FOLDER
