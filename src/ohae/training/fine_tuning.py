"""Fine-tuning an encoder on a user's rows, through the loop and the mitigations that the pipeline's stages use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import ValidationError

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.explain.contexts import DrawContexts, DrawSettings, SamplerSettings
from ohae.explain.sampler import SAMPLER_FOLDER, train_sampler
from ohae.explain.soc import context_source
from ohae.models.encoder.checkpoints import prepare_encoder
from ohae.models.settings import EncoderSettings
from ohae.training.loop import train
from ohae.training.mitigation import Mitigation, Resources, mitigated_rows
from ohae.training.mitigations.soc import Soc
from ohae.training.settings import TrainSettings

# Cautious values that suit any BERT-like checkpoint. The pipeline's own are tuned for a shallow MiniLM.
_USUAL = {
    "pooling": "mean",
    "head": "linear",
    "dropout": 0.1,
    "epochs": 3,
    "batch_size": 16,
    "learning_rate": 5e-5,
    "validate_every": 200,
    "select_by": "auc",
}
_SAMPLER: dict[str, Any] = {"vocabulary": 3000, "width": 128, "epochs": 2, "batch_size": 32, "learning_rate": 0.005}
_CONTEXTS = {"neighbours": 5, "samples": 5}


def fine_tune(
    checkpoint: str,
    target: Path,
    output: str,
    records: Sequence[Record],
    valid: Sequence[Record],
    changes: Mapping[str, Any],
    mitigations: Sequence[Mitigation],
    resources: Resources,
    seed: int,
) -> None:
    """Save in `target` an encoder with a new head for `output`. `changes` are training's or the encoder's settings.

    SOC uses the context sampler in `target`, and trains one there if there is none.
    """
    encoder, settings = _settings(checkpoint, changes)
    named = _named(mitigations, resources)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        prepare_encoder(encoder, Path(scratch))
        if any(isinstance(mitigation, Soc) for mitigation in mitigations):
            resources = replace(resources, contexts=_contexts(records, target / SAMPLER_FOLDER, seed))
        rows = mitigated_rows(records, named, resources)
        train(Path(scratch), [output], rows, valid, settings, seed, mitigations).model.save(target)


def _settings(checkpoint: str, changes: Mapping[str, Any]) -> tuple[EncoderSettings, TrainSettings]:
    of_encoder = {key: value for key, value in changes.items() if key in EncoderSettings.model_fields}
    of_training = {key: value for key, value in changes.items() if key not in of_encoder}
    try:
        return (
            EncoderSettings.model_validate(of_encoder | {"checkpoint": checkpoint}),
            TrainSettings.model_validate(_USUAL | of_training | {"encoder": "start"}),
        )
    except ValidationError as error:
        problem = error.errors()[0]
        reason = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise OhaeError(": ".join(["settings", *map(str, problem["loc"]), reason])) from None


def _named(mitigations: Sequence[Mitigation], resources: Resources) -> dict[str, Mitigation]:
    """By the names that a variant would give them, so that their draws are the same as in the pipeline."""
    named: dict[str, Mitigation] = {}
    for mitigation in mitigations:
        if not isinstance(mitigation, Mitigation):
            raise OhaeError(f"mitigations must be instances of Mitigation, such as Ear(alpha=0.01), not {mitigation!r}")
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", type(mitigation).__name__).lower()
        wanted, lists = getattr(mitigation, "keywords", None), resources.keywords.lists
        if isinstance(wanted, str) and wanted not in lists:
            raise OhaeError(f"{name} needs the keyword list {wanted!r}, but the lists are {', '.join(lists)}")
        named[f"{name}_{len(named)}" if name in named else name] = mitigation
    return named


def _contexts(records: Sequence[Record], folder: Path, seed: int) -> DrawContexts:
    if not folder.is_dir():
        train_sampler([record.text for record in records], SamplerSettings(**_SAMPLER, seed=seed)).save(folder)
    return context_source(folder, DrawSettings(**_CONTEXTS, seed=seed))
