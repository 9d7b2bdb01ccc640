"""`ohae.train` from the packaged model: its speed, and what fifty corrections do to those texts and to others."""

from functools import partial
from statistics import fmean

from sklearn.metrics import roc_auc_score

import ohae
from benchmarks.harness import Result, race
from benchmarks.project import comments, made, scores
from ohae.corpora.records import Record, read_records
from ohae.evaluation.suite import KMHAS
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.training.ngram import fit_ngram

ROWS, CORRECTIONS = 10_000, 50


def benchmark() -> Result:
    model = ohae.load(made(layout.PACKAGED))
    further = [row for row in read_records(made(layout.supplementary("train"))) if HATE in row.labels]
    many = [*comments("train"), *further][:ROWS]
    afresh = partial(fit_ngram, many, [HATE], params.NGRAM.read())
    result = race(partial(_trained, many), afresh, len(many), "rows", rounds=1)
    return result | {
        "peer_is": "scikit-learn's logistic regression on n-grams, fitted afresh on the same rows",
        "rows": len(many),
        "seconds": len(many) / result["ours"],
        "corrections": _correcting(model),
    }


def _correcting(model: ohae.Model) -> Result:
    """The corrections are mistakes on valid. The corrected model is only measured, and then thrown away."""
    valid, kmhas = comments("valid"), read_records(made(layout.suite("test") / f"{KMHAS}.jsonl"))
    mistakes = [row for row, right in zip(valid, _right(model, valid), strict=True) if not right][:CORRECTIONS]
    corrected = _trained(mistakes)
    labels, texts = [row.labels[HATE] for row in kmhas], [row.text for row in kmhas]
    before, after = (float(roc_auc_score(labels, scores(each, texts))) for each in (model, corrected))
    return {
        "rows": len(mistakes),
        "now_right_share": fmean(_right(corrected, mistakes)),
        "kmhas_auc": {"before": before, "after": after},
    }


def _trained(rows: list[Record]) -> ohae.Model:
    return ohae.train([r.text for r in rows], [r.labels[HATE] for r in rows], start=layout.PACKAGED, quiet=True)


def _right(model: ohae.Model, rows: list[Record]) -> list[bool]:
    predictions = model.predict([row.text for row in rows])
    return [(HATE in found.flags) == row.labels[HATE] for found, row in zip(predictions, rows, strict=True)]
