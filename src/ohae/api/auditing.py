"""`ohae.audit`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ohae.api.model import Model
from ohae.auditing.result import Audit
from ohae.errors import OhaeError
from ohae.models.detector import ModelSource, open_detector
from ohae.tables import Format

if TYPE_CHECKING:
    from ohae.tables import Source


def audit(
    model: Model | ModelSource | Sequence[Model | ModelSource | None] | None = None,
    *,
    threshold: float | None = None,
    max_fpr: float | None = None,
    keywords: Sequence[str] = (),
    data: "Source | None" = None,
    stress_test: bool = False,
    cases_only: bool = False,
    column: str | int = "text",
    label_column: str | int = "label",
    category_column: str | int | None = None,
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
    language: str = "en",
) -> Audit:
    """Measure the false alarms and the misses of a model, and find the words behind them.

    Every audit runs the behaviour suite and the contrast pairs, which ship with the package. It also runs the stress
    test, which downloads its corpora once, unless you give `data` or `cases_only`.

    Args:
        model: A model from `ohae.load`, anything that `ohae.load` opens, or a list of these to compare. None, the
            default, is the packaged model.
        threshold: Flag scores of at least this. The default is each model's own.
        max_fpr: Find the threshold that keeps to this false positive rate, such as 0.05.
        keywords: Words of your own, to report on beside the standard keywords.
        data: Your labelled comments, as a file's path, a data frame or a dict of columns.
        stress_test: With `data`, run the stress test too.
        cases_only: Run only the behaviour suite and the contrast pairs.
        column: The column of texts.
        label_column: The column of labels. In a moderator's sheet that has none, the verdicts are read.
        category_column: A column whose values each get their own figures.
        header: False if the table has none. Columns then go by number, and the defaults are 1 and 2.
        hate_values: The labels that mean hate. The defaults are "hate", 1 and True.
        not_hate_values: The labels that mean harmless. The defaults are "not_hate", 0 and False.
        other_labels: "hate" or "not_hate", for every other label. By default any other label is an error.
        label_separator: Splits a cell into several labels or categories. A row is hate if any of its labels is.
        encoding: The file's encoding, such as "cp949".
        sheet: A workbook's sheet.
        format: The file's format, if its extension does not say.
        hate_labels: The labels of the model that count as hate.
        task: The output or task of a saved model to audit.
        language: The language of the summary and the page, "en" or "ko".

    Returns:
        An `Audit`, which gives the findings as sentences, as dicts and as a page.

    Raises:
        OhaeError: If the table, a model or an argument cannot be used.

    Example:
        >>> import ohae
        >>> def word_filter(texts):
        ...     return [float("난민" in text) for text in texts]
        >>> table = {"text": ["난민을 돕자", "날씨가 좋다", "난민은 꺼져라"], "label": [0, 0, 1]}
        >>> print(ohae.audit(word_filter, data=table).summary().splitlines()[0])
        word_filter flags 50% of your harmless comments, and catches 100% of your hateful ones.
    """
    # The slim package lacks the libraries behind these, and can still import this module.
    from ohae.auditing.standalone import AuditRequest, read_comments, run_audit
    from ohae.auditing.wording import Wording
    from ohae.tables.labelled import LabelledLayout

    if threshold is not None and not 0 <= threshold <= 1:
        raise OhaeError(f"threshold must be from 0 to 1, not {threshold}")
    if max_fpr is not None and not 0 < max_fpr < 1:
        raise OhaeError(f"the false-alarm budget must be between 0 and 1, such as 0.05 for 5%, not {max_fpr:g}")
    if cases_only and (data is not None or stress_test or max_fpr or keywords):
        raise OhaeError("an audit of the cases alone takes no data, stress test, budget or keywords")
    if category_column is not None and data is None:
        raise OhaeError("a category column needs a table: give data too")
    say = Wording(language)
    models = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    if not models:
        raise OhaeError("there is no model to audit")
    layout = LabelledLayout(
        column=column,
        label_column=label_column,
        category_column=category_column,
        header=header,
        hate_values=hate_values,
        not_hate_values=not_hate_values,
        other_labels=other_labels,
        label_separator=label_separator,
        encoding=encoding,
        sheet=sheet,
        format=format,
    )
    detectors = [m._detector if isinstance(m, Model) else open_detector(m, hate_labels, task) for m in models]
    request = AuditRequest(
        comments=None if data is None else read_comments(data, layout, detectors, task),
        stress_test=stress_test or (data is None and not cases_only),
        keywords=[keywords] if isinstance(keywords, str) else keywords,
        threshold=threshold,
        max_fpr=max_fpr,
        language=say.language,
    )
    return run_audit(detectors, request)
