"""The two ways in which `ohae train` learns. Each writes a model and says how it did."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from ohae.errors import OhaeError
from ohae.files import copy_folder
from ohae.metrics.rates import Flags
from ohae.models.corrected import START, CorrectedScorer
from ohae.models.detector import Detector, open_detector
from ohae.models.levels import OutputSettings
from ohae.models.saved import MANIFEST, MEMBERS, SAMPLER, read_manifest, update_manifest, verify_weights
from ohae.moderate.corrections.figures import Figures, comparison, figures_of
from ohae.moderate.corrections.fitting import corrected
from ohae.moderate.prediction import in_batches, predict
from ohae.moderate.reference import ReferenceCheck
from ohae.outputs import HATE, OUTPUTS, ancestors
from ohae.tables import fold
from ohae.tables.labelled import LabelledText
from ohae.tables.verdicts import Verdicts
from ohae.text.phrases import BLOCKED

log = logging.getLogger(__name__)

FineTune = Callable[[str, Sequence[LabelledText], Sequence[LabelledText]], None]
"""Given a checkpoint, training rows and validation rows, it saves a model."""

_RESERVED = {"allow", "block", "title", "default", BLOCKED}
"""A policy file gives these a meaning of their own."""
_FEW_ROWS = 1000
_USE_CORRECTIONS = "to add corrections to a saved model instead, use --keep-weights (keep_weights=True)"


@dataclass(frozen=True)
class Outcome:
    before: Figures | None
    after: Figures | None
    """On the held-out rows."""
    summary: str
    reference: ReferenceCheck


def check_new_output(name: str) -> None:
    """It must serve as a verdict, a policy's key and a column's heading."""
    if not (isinstance(name, str) and name.isidentifier() and name == fold(name)):
        raise OhaeError(f"a new output's name is one word in lower case, such as spam or off_topic, not {name!r}")
    is_taken = name in _RESERVED or name.startswith("not_")
    with suppress(ValueError):
        is_taken = is_taken or (name not in OUTPUTS and bool(Verdicts().parse(name)))
    if is_taken:
        raise OhaeError(f"{name!r} already means something in a verdict or a policy: give the new output another name")


def correct(
    start: Path, name: str, target: Path, task: str, new: Sequence[str], rows: Sequence[LabelledText], held: Flags
) -> Outcome:
    """The held-out rows only measure: the saved model learns from every row."""
    if read_manifest(start).tasks:
        raise OhaeError(f"{name} answers BEEP!'s tasks, which cannot take corrections: start from another model")
    before = open_detector(start)
    added = [output for output in dict.fromkeys(new) if output not in before.outputs]
    settings = {**before.settings, **dict.fromkeys(added, OutputSettings())}
    holding = Counter(output for row in rows for output, holds in row.labels.items() if holds)
    if task not in settings:
        raise OhaeError(f"{name} has no output {task!r}; it has {', '.join(settings)}. --new-output {task} adds it")
    if unseen := [output for output in added if not holding[output]]:
        raise OhaeError(f"no row is labelled {unseen[0]!r}, so that new output has nothing to learn from")
    for output in holding.keys() - settings.keys() - {parent for each in holding for parent in ancestors(each)}:
        log.warning(
            "%s has no output %r, so only its parents learn from those rows: --new-output adds it", name, output
        )

    scorer = CorrectedScorer.of(before.scorer)
    signs = np.array([[2 * row.labels[o] - 1 if o in row.labels else 0 for o in settings] for row in rows], np.int8)

    def learned(chosen: Flags) -> CorrectedScorer:
        return corrected(scorer, settings, [row.text for row in compress(rows, chosen)], signs[chosen])

    was, now = dict[str, Figures](), dict[str, Figures]()
    measured = "No row was held out, so there are no figures for texts that it has not seen."
    if valid := list(compress(rows, held)):
        was, now = (
            figures_of(before, valid),
            figures_of(replace(before, scorer=learned(~held), settings=settings), valid),
        )
        measured = f"A trial that left some rows out did this on them:\n\n{comparison(was, now, task)}"
    learned(np.ones_like(held)).save(target, start / START if scorer is before.scorer else start)
    update_manifest(target, outputs=settings)
    _copy_lists(start, target)
    _copy_sampler(start, target)
    after = open_detector(target)
    summary = (
        f"Corrected {name} with {_counted(rows)}.\n"
        f"Its flags now agree with {_rightly_flagged(after, rows):,} of these rows; "
        f"before, they agreed with {_rightly_flagged(before, rows, added):,}.\n{measured}"
    )
    return Outcome(was.get(task), now.get(task), summary, ReferenceCheck.of(before, after))


def encoder_in(folder: Path) -> Path | None:
    """The saved encoder that a saved model is, or has as its main member."""
    if read_manifest(folder).kind == "encoder":
        return folder
    members = [folder / MEMBERS / "encoder", folder / START]
    return next((encoder_in(member) for member in members if (member / MANIFEST).is_file()), None)


def retrain(
    start: str, name: str, target: Path, task: str, rows: Sequence[LabelledText], held: Flags, fine_tune: FineTune
) -> Outcome:
    """The held-out rows choose the best step and measure it. They are never trained on."""
    is_known = np.array([task in row.labels for row in rows])
    training, valid = (list(compress(rows, is_known & part)) for part in (~held, held))
    saved = Path(start) if Path(start, MANIFEST).is_file() else None
    if len({row.labels[task] for row in valid}) < 2:
        hint = f"; {_USE_CORRECTIONS}" if saved else ""
        raise OhaeError(f"fine-tuning must hold out rows of both classes: give more, or hold out a larger share{hint}")
    if saved and len(rows) < _FEW_ROWS:
        log.warning("Fine-tuning starts a new head, and %d rows are few for one; %s.", len(rows), _USE_CORRECTIONS)

    checkpoint, before = start, None
    if saved and (encoder := encoder_in(saved)):
        checkpoint = str(encoder)
        verify_weights(encoder, read_manifest(encoder))
        _copy_sampler(saved, target)
    # A bare checkpoint, or a model without this output, has nothing to measure.
    with suppress(OhaeError):
        before = open_detector(start, task=None if task == HATE else task)
    was = figures_of(before, valid) if before else {}
    fine_tune(checkpoint, training, valid)
    if saved:
        _copy_lists(saved, target)
    after = open_detector(target, task=task)
    now = figures_of(after, valid)
    summary = (
        f"Fine-tuned {name} on {_counted(training)}.\n"
        f"The new model has only the output `{task}`, and is not calibrated.\n"
        "The held-out rows also chose its best step, so these figures are a little optimistic:\n\n"
        f"{comparison(was, now, task)}"
    )
    return Outcome(was.get(task), now[task], summary, ReferenceCheck.of(before, after))


def _copy_lists(start: Path, target: Path) -> None:
    update_manifest(target, **read_manifest(start).model_dump(include={"allow", "block", "block_as"}))


def _copy_sampler(start: Path, target: Path) -> None:
    if (start / SAMPLER).is_dir():
        copy_folder(start / SAMPLER, target / SAMPLER)


def _rightly_flagged(detector: Detector, rows: Sequence[LabelledText], lacking: Sequence[str] = ()) -> int:
    outputs = {*detector.outputs, *lacking}
    return sum(
        all(holds == (output in found.flags) for output, holds in row.labels.items() if output in outputs)
        for batch in in_batches(rows, lambda row: len(row.text))
        for row, found in zip(batch, predict(detector, [row.text for row in batch]), strict=True)
    )


def _counted(rows: Sequence[LabelledText]) -> str:
    holding = Counter(output for row in rows for output, holds in row.labels.items() if holds)
    kinds = ", ".join(
        f"{count:,} `{output}`" for output, count in sorted(holding.items(), key=lambda kind: (-kind[1], kind))
    )
    counted = f"{len(rows):,} labelled row{'s' * (len(rows) != 1)}" + (f" ({kinds})" if kinds else "")
    judges = Counter(row.by_model for row in rows if row.by_model)
    return counted + "".join(f", {count:,} of them labelled by the model {judge}" for judge, count in judges.items())
