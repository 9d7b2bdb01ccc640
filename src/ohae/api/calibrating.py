"""`ohae.calibrate`."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ohae.api.model import Model
from ohae.errors import OhaeError
from ohae.models.detector import Detector, ModelSource, open_detector
from ohae.moderate.prediction import has_content
from ohae.moderate.site_model import check_site_model, write_site_model
from ohae.moderate.site_thresholds import Calibration, check_rates, set_thresholds
from ohae.outputs import HATE
from ohae.tables import TEXT, Format, Source, fold
from ohae.tables.labelled import TRIAGE, LabelledLayout, LabelledText, read_labelled
from ohae.tables.verdicts import UNCERTAIN
from ohae.text.normalise import normalise

log = logging.getLogger(__name__)


def calibrate(
    data: Source | Sequence[str],
    model: Model | ModelSource | None = None,
    *,
    max_fpr: float = 0.02,
    review_fpr: float | None = None,
    output: str | PathLike[str] | None = None,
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
        max_fpr: The share of harmless texts that may be flagged, by all the model's outputs together.
        review_fpr: A higher share, which sets a second and lower threshold for texts that a person should look at.
        output: A new folder for a copy of the model with these thresholds and lists.
        allow: Phrases that never count, added to the model's own list.
        block: Phrases that always flag, added to the model's own list.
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
        OhaeError: If the table, the model or an argument cannot be used, or `output` is not empty.

    Example:
        >>> import ohae
        >>> def shouting(texts):
        ...     return [text.count("!") / 1000 for text in texts]
        >>> table = {"text": ["와" + "!" * count for count in range(400)], "label": [0] * 300 + [1] * 100}
        >>> found = ohae.calibrate(table, shouting, max_fpr=0.05)
        >>> round(found.threshold, 3), found.flag.recall["value"], found.promised
        (0.291, 1.0, True)
    """
    check_rates(max_fpr, review_fpr)
    if isinstance(model, Model) and (hate_labels or task):
        raise OhaeError("the model is already loaded: give hate_labels and task to ohae.load, or give its folder here")
    detector = model._detector if isinstance(model, Model) else open_detector(model, hate_labels, task)
    detector = with_lists(detector, allow, block)
    if output is not None:
        check_site_model(detector, Path(output))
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
    chosen, may_lack = detector.output, label_column is None
    rows = _representative(
        read_labelled(table, layout, detector.outputs, task=chosen, both_classes=False, unlabelled_is_harmless=may_lack)
    )
    harmless, hateful = ([row.text for row in rows if row.labels.get(chosen) is side] for side in (False, True))
    all_outputs = task is None and detector.output == HATE
    calibration = set_thresholds(detector, harmless, hateful, max_fpr, review_fpr, all_outputs)
    if output is not None:
        write_site_model(detector, calibration, Path(output))
    return calibration


def with_lists(detector: Detector, allow: Iterable[str], block: Iterable[str]) -> Detector:
    """A phrase that is given for one list leaves the model's other list."""
    allowed, blocked = _phrases(allow), _phrases(block)
    if both := allowed.keys() & blocked.keys():
        raise OhaeError(f"{allowed[min(both)]!r} cannot be both allowed and blocked")

    def joined(saved: Iterable[object], added: dict[str, str], moved: dict[str, str]) -> tuple[str, ...]:
        return tuple(phrase for key, phrase in (_phrases(map(str, saved)) | added).items() if key not in moved)

    saved = detector.lists
    lists = replace(saved, allow=joined(saved.allow, allowed, blocked), block=joined(saved.block, blocked, allowed))
    return replace(detector, lists=lists)


def _phrases(phrases: Iterable[str]) -> dict[str, str]:
    listed = [phrases] if isinstance(phrases, str) else list(phrases)
    if wrong := [phrase for phrase in listed if not (isinstance(phrase, str) and has_content(phrase))]:
        raise OhaeError(f"a listed phrase must be text that is not blank, not {wrong[0]!r}")
    return {fold(phrase): normalise(phrase).strip() for phrase in listed}


def _representative(records: Sequence[LabelledText]) -> list[LabelledText]:
    """A rate holds only for texts that were drawn as these were, so rows picked for their scores are left out."""
    if any(record.chosen_as == TRIAGE for record in records):
        log.warning(
            "These rates are for rows like those with a verdict. If those were mostly the flagged ones, the threshold "
            "comes out too high for the whole site: `ohae calibrate --to-label` draws rows at random."
        )
    return [record for record in records if record.chosen_as != UNCERTAIN]
