"""What `import ohae` offers."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from ohae.corpora.tables import Format
from ohae.errors import OhaeError
from ohae.explain.hierarchy import explain
from ohae.models.detector import Detector, ModelSource, open_detector
from ohae.models.prediction import Prediction, in_batches, predict
from ohae.report.audit.result import Audit
from ohae.report.explanation_drawing import DrawnExplanation

__all__ = ["Audit", "Model", "Prediction", "audit", "load"]


class Model:
    """A classifier that is ready to use. `ohae.load` makes one."""

    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def __repr__(self) -> str:
        return f"<ohae.Model {self.name!r}, threshold {self.threshold}>"

    @property
    def name(self) -> str:
        return self._detector.name

    @property
    def threshold(self) -> float:
        """The lowest score that is labelled hate."""
        return self._detector.threshold

    def predict(self, texts: Iterable[str], *, threshold: float | None = None) -> list[Prediction]:
        """A prediction per text, in order. An empty text has no score and no label."""
        batches = in_batches([texts] if isinstance(texts, str) else texts, lambda text: len(str(text)))
        return [prediction for batch in batches for prediction in predict(self._detector, batch, threshold)]

    def explain(self, text: str, *, neighbours: int = 10, samples: int = 10, seed: int = 0) -> DrawnExplanation:
        """Which tokens and phrases push the text towards hate. A notebook draws the result.

        Its `method` is "occlusion", not "soc", if the model has no context sampler.
        """
        found = explain(self._detector, text, neighbours=neighbours, samples=samples, seed=seed)
        return DrawnExplanation(**vars(found))


def load(
    model: ModelSource, *, hate_labels: Sequence[str] | None = None, task: str | None = None, quantise: bool = False
) -> Model:
    """Open a saved model's folder, a Hugging Face classifier's name or folder, or a function from texts to scores.

    `hate_labels` names the labels that count as hate, and `task` chooses among a saved model's tasks.
    `quantise` scores in 8-bit integers on the CPU, which is quicker and a little less exact.
    """
    return Model(open_detector(model, hate_labels, task, quantise))


def audit(
    model: Model | ModelSource | Sequence[Model | ModelSource],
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
    detectors = [m._detector if isinstance(m, Model) else open_detector(m, hate_labels, task) for m in models]
    keywords = [keywords] if isinstance(keywords, str) else keywords
    return run_audit(detectors, comments, stress_test or data is None, keywords, threshold, max_fpr)
