"""Training an encoder in a stage, which goes on from its last checkpoint if it was killed."""

import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ohae.corpora.records import read_records
from ohae.corpora.tasks import beep_heads
from ohae.files import read_json, write_json, write_text
from ohae.models.heads import Answers
from ohae.pipeline import layout
from ohae.pipeline.training_inputs import INPUTS, TrainingInputs, TrainingLog, hash_of_files
from ohae.training.loop import train
from ohae.training.mitigation import Penalised
from ohae.training.processes import Processes
from ohae.training.settings import MemberSettings, TrainSettings, VariantSettings


def fit_variant(inputs: Path, variant: VariantSettings, shared: TrainSettings, seed: int, folder: Path) -> None:
    """`inputs` is a folder that `recipes.write_training_inputs` wrote."""
    outputs = TrainingInputs(**read_json(inputs / INPUTS)).outputs
    rows = layout.training_rows(inputs), layout.training_rows(inputs, "valid")
    _fit(outputs, rows, variant.training(shared), seed, folder, list(variant.mitigations.values()), [inputs / INPUTS])


def fit_member(settings: MemberSettings, folder: Path) -> None:
    """On BEEP!'s own tasks."""
    _fit(
        beep_heads(settings.tasks),
        (layout.task_comments("train"), layout.task_comments("valid")),
        settings,
        settings.seed,
        folder,
    )


def unless_kept(folder: Path, inputs: Sequence[Path], settings: object, fit: Callable[[Path], None]) -> None:
    """Call `fit` on `folder`, unless that holds what the same files and settings gave.

    A study is one stage, and its models are none of DVC's outputs, so that `dvc pull` does not miss them.
    """
    made_from, record = f"{hash_of_files(inputs)} {settings!r}", folder / "made_from.txt"
    if record.is_file() and record.read_text(encoding="utf-8") == made_from:
        return
    if is_first := Processes().is_first:
        shutil.rmtree(folder, ignore_errors=True)
    fit(folder)
    if is_first:
        write_text(record, made_from)


def _fit(
    answers: Answers,
    rows: tuple[Path, Path],
    settings: TrainSettings,
    seed: int,
    folder: Path,
    penalties: Sequence[Penalised] = (),
    code: Sequence[Path] = (),
) -> None:
    # Checkpoints are no output, since DVC deletes those before a run. Changed code does not resume from them.
    checkpoints = layout.CHECKPOINTS / folder.relative_to(layout.DATA)
    version = hash_of_files([layout.stage_code(Path(sys.argv[0]).stem), *code])[:16]
    records, valid = map(read_records, rows)
    encoder = layout.encoder(settings.encoder)
    trained = train(encoder, answers, records, valid, settings, seed, penalties, checkpoints / version)
    if Processes().is_first:
        trained.model.save(layout.trained_model(folder))
        log = TrainingLog(origin=trained.model.origin, valid=trained.valid, curve=trained.curve)
        write_json(layout.training_log(folder), log.model_dump())
        shutil.rmtree(checkpoints, ignore_errors=True)
