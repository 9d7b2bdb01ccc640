"""`ohae.audit`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Protocol, runtime_checkable

from ohae.corpora.tables import Format
from ohae.errors import OhaeError
from ohae.models.detector import Detector, ModelSource, open_detector
from ohae.report.audit.result import Audit


@runtime_checkable
class Loaded(Protocol):
    """What `ohae.load` returns."""

    _detector: Detector


def audit(
    model: Loaded | ModelSource | Sequence[Loaded | ModelSource],
    *,
    threshold: float | None = None,
    max_fpr: float | None = None,
    keywords: Sequence[str] = (),
    data: str | PathLike[str] | None = None,
    stress_test: bool = False,
    column: str = "text",
    label_column: str = "label",
    hate_values: Sequence[str] | None = None,
    not_hate_values: Sequence[str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    format: Format | None = None,
    hate_labels: Sequence[str] | None = None,
    task: str | None = None,
) -> Audit:
    """Measure the false alarms of a model, or of a list of models, and find the words behind them.

    It runs the stress test, unless `data` names a table of labelled comments; with `stress_test` it runs both.
    `max_fpr` asks for the threshold that keeps to that false positive rate.
    """
    # Predicting should not load the tagger and the downloader.
    from ohae.project.auditing import read_comments, run_audit

    if threshold is not None and not 0 <= threshold <= 1:
        raise OhaeError(f"threshold must be from 0 to 1, not {threshold}")
    if max_fpr is not None and not 0 < max_fpr < 1:
        raise OhaeError(f"the false-alarm budget must be between 0 and 1, such as 0.05 for 5%, not {max_fpr:g}")
    models = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    if not models:
        raise OhaeError("there is no model to audit")
    comments = None
    if data is not None:
        comments = read_comments(
            Path(data),
            text=column,
            label=label_column,
            hate=hate_values or ("hate", "1", "true"),
            not_hate=not_hate_values or ("not_hate", "0", "false"),
            encoding=encoding,
            sheet=sheet,
            format=format,
        )
    detectors = [m._detector if isinstance(m, Loaded) else open_detector(m, hate_labels, task) for m in models]
    keywords = [keywords] if isinstance(keywords, str) else keywords
    return run_audit(detectors, comments, stress_test or data is None, keywords, threshold, max_fpr)
