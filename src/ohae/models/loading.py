"""Opening a saved model of any kind."""

from importlib import import_module
from pathlib import Path

from ohae.errors import OhaeError
from ohae.models.protocol import Classifier
from ohae.models.saved import read_manifest

# Imported by name so that a model loads only its own libraries: torch and xgboost can clash on macOS.
_KINDS = {
    "encoder": ("ohae.models.encoder", "EncoderClassifier"),
    "ngram": ("ohae.models.ngram", "NgramClassifier"),
    "boosted": ("ohae.models.boosted", "BoostedClassifier"),
    "combined": ("ohae.models.combined", "CombinedClassifier"),
}


def load_classifier(folder: Path) -> Classifier:
    try:
        manifest = read_manifest(folder)
        module, name = _KINDS[manifest["kind"]]
        model: Classifier = getattr(import_module(module), name).load(folder, manifest)
    except (OhaeError, ImportError):
        raise
    except Exception as error:  # The tokenizers library raises nothing narrower.
        reason = str(error).strip().partition("\n")[0]
        raise OhaeError(f"the model in {folder} is damaged: {reason}") from error
    return model
