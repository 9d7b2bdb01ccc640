"""`ohae.calibrate`."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ohae.api.model import Model
from ohae.errors import OhaeError
from ohae.files import check_output_file
from ohae.models.detector import Detector, ModelSource, open_detector
from ohae.moderate.policy import DEFAULT, read_policy, write_levels
from ohae.moderate.prediction import has_content
from ohae.moderate.reference import ReferenceCheck
from ohae.moderate.site_model import check_copyable, write_calibrated
from ohae.moderate.site_thresholds import Calibration, rows_for_a_rate, set_thresholds, site_rates
from ohae.tables import TEXT, Format, Source, fold
from ohae.tables.labelled import TRIAGE, LabelledLayout, read_labelled
from ohae.text.normalise import normalise
from ohae.text.phrases import Entry, Phrases

log = logging.getLogger(__name__)


def calibrate(
    data: Source | Sequence[str],
    model: Model | ModelSource | None = None,
    *,
    max_fpr: float | None = None,
    review_fpr: float | None = None,
    output: str | PathLike[str] | None = None,
    policy: str | PathLike[str] | None = None,
    surface: str | None = None,
    force: bool = False,
    allow: Iterable[str] = (),
    block: Iterable[str] = (),
    column: str | int = TEXT,
    label_column: str | int | None = None,
    header: bool = True,
    hate_values: Sequence[object] | None = None,
    not_hate_values: Sequence[object] | None = None,
    other_labels: str | None = None,
    label_separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    format: Format | None = None,
    hate_labels: Sequence[str] | None = None,
    task: str | None = None,
) -> Calibration:
    """Set a model's thresholds so that it flags at most a given share of a site's harmless texts.

    Args:
        data: The site's comments: a file's path, a data frame or a dict of columns, with labels or a moderator's
            verdicts. A table with neither, or a list of strings, is taken as harmless texts.
        model: A model from `ohae.load`, or anything that `ohae.load` opens. The default is the packaged model.
        max_fpr: The share of harmless texts that may be flagged, by all the outputs that the labels deny. The default
            is the rate that the model was last calibrated for, or else 0.02.
        review_fpr: A higher share, which sets a second and lower threshold for texts that a person should look at.
        output: A new folder for a copy of the model with these thresholds and lists.
        policy: A TOML file, which may be new, to write the thresholds into instead.
        surface: The section of `policy` that gets them, which may be new.
        force: Save even if an output would all but stop firing on the built-in reference texts, or flag much of the
            harmless ones.
        allow: Phrases that never count, added to the model's own list.
        block: Phrases that always get the flag `blocked`, added to the model's own list.
        column: The column of texts.
        label_column: The column of labels. The default is a sheet's verdicts, or else "label".
        header: False if the table has none. Columns then go by number, and the defaults are 1 and 2.
        hate_values: The labels that mean hate. The defaults are "hate", 1 and True.
        not_hate_values: The labels that mean harmless. The defaults are "not_hate", 0 and False.
        other_labels: "hate" or "not_hate", for every other label. By default any other label is an error.
        label_separator: Splits a cell into several labels. A row is hate if any of its labels is.
        encoding: The file's encoding, such as "cp949".
        sheet: A workbook's sheet.
        format: The file's format, if its extension does not say.
        hate_labels: The labels of the model that count as hate.
        task: One output to calibrate, such as "toxic". It has the whole of `max_fpr`, and the others do not change.

    Returns:
        A `Calibration`, with the thresholds, and their false positive rate, recall and precision.

    Raises:
        OhaeError: If the table, the model or an argument cannot be used, `output` is not empty, or the result
            fails the reference check.

    Example:
        >>> import ohae
        >>> def shouting(texts):
        ...     return [text.count("!") / 1000 for text in texts]
        >>> table = {"text": ["와" + "!" * count for count in range(400)], "label": [0] * 300 + [1] * 100}
        >>> found = ohae.calibrate(table, shouting, max_fpr=0.05)
        >>> round(found.threshold, 3), found.flag.recall["value"], found.promised
        (0.291, 1.0, True)
    """
    if isinstance(model, Model) and (hate_labels or task):
        raise OhaeError("the model is already loaded: give hate_labels and task to ohae.load, or give its folder here")
    own = model._own if isinstance(model, Model) else open_detector(model, hate_labels, task)
    if policy is not None:
        if output is not None or allow or block:
            raise OhaeError(
                "a policy file takes the thresholds and holds its own lists: give no output, allow or block"
            )
        before, surface = _on_surface(own, Path(policy).expanduser(), surface)
    elif surface is not None:
        raise OhaeError(f"the surface {surface!r} is a section of a policy file, but no policy was given")
    else:
        before = model._detector if isinstance(model, Model) and output is None else own
    detector = with_lists(before, allow, block)
    rates = site_rates(detector, max_fpr, review_fpr)
    if output is not None:
        check_copyable(detector, Path(output))
    layout = LabelledLayout(
        column=column,
        label_column=label_column,
        header=header,
        hate_values=hate_values,
        not_hate_values=not_hate_values,
        other_labels=other_labels,
        label_separator=label_separator,
        encoding=encoding,
        sheet=sheet,
        format=format,
    )
    table = {str(column): data} if isinstance(data, Sequence) and not isinstance(data, str) else data
    rows = read_labelled(
        table, layout, own.outputs, task=own.output, both_classes=False, unlabelled_is_harmless=label_column is None
    )
    if any(row.chosen_as == TRIAGE for row in rows):
        log.warning(
            "These rates are for rows like those with a verdict. If those were mostly the flagged ones, the threshold "
            "comes out too high for the whole site: `ohae calibrate --to-label` draws rows at random."
        )
    found = set_thresholds(detector, rows_for_a_rate(rows, own.output, task), *rates, usual=own.settings)
    if output is None and policy is None:
        return found
    after = replace(detector, settings={**detector.settings, **found.settings})
    reference = ReferenceCheck.of(before, after)
    if not force:
        reference.refuse_faults("check that the harmless rows are a fair sample of the site, and really harmless")
    found = replace(found, reference=reference)
    if output is not None:
        write_calibrated(after, found.summary(), Path(output))
    elif policy is not None and surface is not None:
        write_levels(policy, surface, {name: found.settings[name] for name in found.changes})
    return found


def _on_surface(detector: Detector, path: Path, surface: str | None) -> tuple[Detector, str]:
    """The model as the surface has it now, and the surface's name. Neither it nor the file need exist."""
    if not path.is_file():
        if path.suffix != ".toml":
            raise OhaeError(f"{path} is no policy file to write into: name yours, or a new one that ends in .toml")
        check_output_file(path)
        return detector, surface or DEFAULT
    policy = read_policy(path)
    surface = surface or policy.choose(None)
    return policy.apply(detector).get(surface, detector), surface


def with_lists(detector: Detector, allow: Iterable[str], block: Iterable[str]) -> Detector:
    """A phrase that is given for one list leaves the model's other lists."""
    allowed, blocked = _phrases(allow), _phrases(block)
    if both := allowed.keys() & blocked.keys():
        raise OhaeError(f"{allowed[min(both)]!r} cannot be both allowed and blocked")

    def rest(entries: Iterable[Entry]) -> tuple[Entry, ...]:
        return tuple(entry for entry in entries if (key := fold(str(entry))) not in allowed and key not in blocked)

    saved = detector.lists
    named = {flag: kept for flag, entries in saved.block_as.items() if (kept := rest(entries))}
    lists = Phrases((*rest(saved.allow), *allowed.values()), (*rest(saved.block), *blocked.values()), named)
    return replace(detector, lists=lists)


def _phrases(phrases: Iterable[str]) -> dict[str, str]:
    listed = [phrases] if isinstance(phrases, str) else list(phrases)
    if wrong := [phrase for phrase in listed if not (isinstance(phrase, str) and has_content(phrase))]:
        raise OhaeError(f"a listed phrase must be text that is not blank, not {wrong[0]!r}")
    return {fold(phrase): normalise(phrase).strip() for phrase in listed}
