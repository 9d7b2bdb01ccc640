"""What `import ohae` offers."""

from collections.abc import Iterable, Sequence

from ohae.api_audit import audit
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
