"""The two ways in which `ohae train` learns. Each writes a model and says how it did."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.files import copy_folder
from ohae.models.detector import Detector, open_detector
from ohae.models.hashed.scorer import HashedScorer
from ohae.models.levels import scores_of
from ohae.models.saved import MANIFEST, read_manifest, update_manifest, verify_weights
from ohae.moderate.corrections.figures import Figures, Flags, comparison
from ohae.moderate.corrections.saved import MEMBERS, SAMPLER, START, Correctable
from ohae.outputs import HATE

log = logging.getLogger(__name__)

FineTune = Callable[[str, Sequence[Record], Sequence[Record]], None]
"""Given a checkpoint, training rows and validation rows, it saves a model."""

_FEW_ROWS = 1000
_USE_CORRECTIONS = "to add corrections to a saved model instead, use --keep-weights (keep_weights=True)"


@dataclass(frozen=True)
class Outcome:
    before: Figures | None
    after: Figures | None
    """On the held-out rows."""
    summary: str


def correct(start: Path, name: str, target: Path, output: str, records: Sequence[Record], held: Flags) -> Outcome:
    """The held-out rows only measure: the saved model learns from every row."""
    model = Correctable.open(start)
    if output not in model.manifest.outputs:
        raise OhaeError(f"{name} has no output {output!r}; it has {', '.join(model.manifest.outputs)}")
    texts, labels = [record.text for record in records], np.array([record.labels[output] for record in records])
    settings, rest = model.manifest.outputs[output], model.rest_margins(texts, output)

    def figures(hashed: HashedScorer, rows: Flags) -> Figures:
        margins = rest[rows] + hashed.margins(list(compress(texts, rows)))[:, hashed.outputs.index(output)]
        return Figures.of(labels[rows], scores_of(settings.calibrated(margins)), settings.threshold)

    before = after = None
    measured = "No row was held out, so there are no figures for texts that it has not seen."
    if held.any():
        trial = model.learned(list(compress(records, ~held)), rest[~held], output)
        before, after = figures(model.hashed, held), figures(trial, held)
        measured = f"A trial that left some rows out did this on them:\n\n{comparison(before, after)}"
    final = model.learned(records, rest, output)
    model.save(final, target)
    was, now = (round(figures(each, np.ones_like(held)).accuracy * len(records)) for each in (model.hashed, final))
    learned = (
        f"Corrected `{output}` of {name} with {_counted(records, output)}.\n"
        f"It now agrees with {now:,} of these labels; before, it agreed with {was:,}."
    )
    return Outcome(before, after, f"{learned}\n{measured}")


def encoder_in(folder: Path) -> Path | None:
    """The saved encoder that a saved model is, or has as its main member."""
    if read_manifest(folder).kind == "encoder":
        return folder
    members = [folder / MEMBERS / name for name in ("encoder", START)]
    return next((encoder_in(member) for member in members if (member / MANIFEST).is_file()), None)


def retrain(
    start: str, name: str, target: Path, output: str, records: Sequence[Record], held: Flags, fine_tune: FineTune
) -> Outcome:
    """The held-out rows choose the best step and measure it. They are never trained on."""
    valid, saved = list(compress(records, held)), Path(start) if Path(start, MANIFEST).is_file() else None
    if len({record.labels[output] for record in valid}) < 2:
        hint = f"; {_USE_CORRECTIONS}" if saved else ""
        raise OhaeError(f"fine-tuning must hold out rows of both classes: give more, or hold out a larger share{hint}")
    if saved and len(records) < _FEW_ROWS:
        log.warning("Fine-tuning starts a new head, and %d rows are few for one; %s.", len(records), _USE_CORRECTIONS)

    def figures(detector: Detector) -> Figures:
        labels = np.array([record.labels[output] for record in valid])
        return Figures.of(labels, detector.scores([record.text for record in valid]), detector.threshold)

    checkpoint, before = start, None
    if saved and (encoder := encoder_in(saved)):
        checkpoint = str(encoder)
        verify_weights(encoder, read_manifest(encoder))
        if (saved / SAMPLER).is_dir():
            copy_folder(saved / SAMPLER, target / SAMPLER)
    # A bare checkpoint, or a model without this output, has nothing to measure.
    with suppress(OhaeError):
        before = figures(open_detector(start, task=None if output == HATE else output))
    fine_tune(checkpoint, list(compress(records, ~held)), valid)
    if saved:
        update_manifest(target, **read_manifest(saved).model_dump(include={"allow", "block"}, exclude_unset=True))
    after = figures(open_detector(target, task=output))
    learned = (
        f"Fine-tuned {name} on {_counted(list(compress(records, ~held)), output)}.\n"
        f"The new model has only the output `{output}`, and is not calibrated.\n"
        "The held-out rows also chose its best step, so these figures are a little optimistic:"
    )
    return Outcome(before, after, f"{learned}\n\n{comparison(before, after)}")


def _counted(records: Sequence[Record], output: str) -> str:
    positive = sum(record.labels[output] for record in records)
    return f"{len(records):,} labelled row{'s' * (len(records) != 1)} ({positive:,} `{output}`)"
