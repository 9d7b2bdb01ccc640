"""The baseline's scoring in 8-bit integers against Transformers' pipeline, and what that does to dev AUC."""

from sklearn.metrics import roc_auc_score

import ohae
from benchmarks.harness import Result
from benchmarks.project import comments, made
from benchmarks.scoring import against_pipeline, scores
from ohae.corpora.tasks import BINARY, class_indices


def benchmark() -> Result:
    folder, dev = made("models/baseline/0"), comments("dev")
    models = {"plain": ohae.load(folder), "quantised": ohae.load(folder, quantise=True)}
    labels, texts = class_indices(dev, BINARY), [record.text for record in dev]
    aucs = {name: float(roc_auc_score(labels, scores(model, texts))) for name, model in models.items()}
    return against_pipeline(models["quantised"]) | {"dev_auc": aucs}
