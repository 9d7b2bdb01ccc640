"""The packaged model, with all its outputs, against what a site would otherwise run. The models differ."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from statistics import fmean
from typing import TypeVar

import numpy as np
from korcen import korcen
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.harness import Result, Score, compared, race, scoring_rates
from benchmarks.project import comments, dev_auc, made, megabytes, packaged, rounds_of, texts_of
from benchmarks.stock import PACKAGED_PEER_LAYERS, best_pipelines
from ohae.corpora.records import Record, read_records
from ohae.corpora.sets.traffic import TRAFFIC, is_harmless
from ohae.evaluation.suite import KMHAS
from ohae.metrics.rates import threshold_at_fpr
from ohae.outputs import TOXIC
from ohae.pipeline import layout

T = TypeVar("T")
Scores = Callable[[list[str]], Sequence[float]]
_ROWS_ON_ONE_CORE, _FALSE_ALARMS = 7000, 0.02
_FLAGGED, _UNFLAGGED = 200, 1800


def benchmark_packaged() -> Result:
    peers = best_pipelines(PACKAGED_PEER_LAYERS)
    result = _against_transformers(packaged().predict, peers, rows=512)
    return result | {"peer_batch": peers[result["peer_precision"]].batch_size, "size_mb": megabytes(layout.PACKAGED)}


def benchmark_packaged_one() -> Result:
    """One text to a call, and how much longer that takes than a row of a batch."""
    peers = {name: _singly(peer.classify) for name, peer in best_pipelines(PACKAGED_PEER_LAYERS).items()}
    result = _against_transformers(_singly(packaged().predict), peers, rows=50)
    sides: dict[str, Score] = {"alone": _singly(packaged().predict), "batch": packaged().predict}
    with threadpool_limits(1):
        rates = scoring_rates(sides, rounds_of(_test_set(KMHAS), 2000))
    return result | {"one_text_ms": 1000 / rates["alone"], "times_a_batch_row": rates["batch"] / rates["alone"]}


def benchmark_packaged_word_list() -> Result:
    """It has no threshold, so ours is set to its share of false alarms."""
    return _on_one_core(_singly(korcen.check), None) | {"peer_is": "korcen's check, a Korean word list"}


def benchmark_packaged_sklearn() -> Result:
    rows = [row for row in read_records(made(layout.GRADED)) if TOXIC in row.labels]
    hashed = HashingVectorizer(analyzer="char", ngram_range=(1, 3)).transform
    linear = LogisticRegression(C=10, solver="liblinear", dual=True)
    linear.fit(hashed(texts_of(rows)), [row.labels[TOXIC] for row in rows])
    return _on_one_core(lambda texts: linear.decision_function(hashed(texts)), _FALSE_ALARMS) | {
        "peer_is": "scikit-learn's logistic regression on hashed character 1- to 3-grams, for toxic alone, on our rows"
    }


def benchmark_spans() -> Result:
    """What spans cost beside plain scoring, and whether hiding them clears a flag."""
    model = packaged()
    scored = model.predict(dict.fromkeys(texts_of(comments("train"))))
    texts = [row.text for row in scored if row.flags][:_FLAGGED] + [r.text for r in scored if not r.flags][:_UNFLAGGED]
    result = race(partial(model.predict, texts, spans=True), partial(model.predict, texts), len(texts), "rows", 5)
    flagged = [row for row in model.predict(texts_of(comments("valid")), mask=True) if row.flags]
    hidden = sum(span.end - span.start for row in flagged for span in row.spans or ())
    return result | {
        "peer_is": "no peer, but our own scoring without spans",
        "times_plain_scoring": 1 / result["ratio"],
        "flagged_share": _FLAGGED / len(texts),
        "on_valid": {
            "flagged": len(flagged),
            "cleared_share": fmean(not row.flags for row in model.predict([row.masked or "" for row in flagged])),
            "hidden_share": hidden / sum(len(row.text) for row in flagged),
        },
    }


def _against_transformers(ours: Score, peers: Mapping[str, Score], rows: int) -> Result:
    rates = scoring_rates({"ours": ours, **peers}, rounds_of(comments("train"), rows))
    best = max(peers, key=rates.__getitem__)
    return compared(rates["ours"], rates[best], "rows") | {
        "peer_is": f"Transformers' pipeline at its best settings on {PACKAGED_PEER_LAYERS} stock layers, untrained",
        "peer_precision": best,
        "our_dev_auc": dev_auc(packaged()),
    }


def _on_one_core(peer: Scores, false_alarms: float | None) -> Result:
    """Speed on K-MHaS's test comments, and each side's recall of `toxic` there and on ordinary comments."""
    with threadpool_limits(1):
        rates = scoring_rates(
            {"ours": packaged().predict, "peer": peer}, rounds_of(_test_set(KMHAS), _ROWS_ON_ONE_CORE)
        )
    sets = {KMHAS: _test_set(KMHAS), "comments": [r for r in _test_set(TRAFFIC) if r.tags["kind"] == "comments"]}
    recalls = {name: _recalls(rows, peer, false_alarms) for name, rows in sets.items()}
    return compared(rates["ours"], rates["peer"], "rows") | {"recall_at_equal_false_alarms": recalls}


def _recalls(records: Sequence[Record], peer: Scores, false_alarms: float | None) -> Result:
    rows = [row for row in records if row.labels.get(TOXIC) or is_harmless(row)]
    toxic, texts = np.array([row.labels[TOXIC] for row in rows]), texts_of(rows)
    ours = np.array([(row.scores or {}).get(TOXIC, 0) for row in packaged().predict(texts)])
    theirs = np.array(peer(texts), dtype=np.float64)
    allowed = float(theirs[~toxic].mean()) if false_alarms is None else false_alarms
    return {"false_alarms": allowed} | {
        side: float(np.mean(scores[toxic] >= threshold_at_fpr(~toxic, scores, np.ones((1, len(rows))), allowed)))
        for side, scores in (("ours", ours), ("peer", theirs))
    }


@cache
def _test_set(name: str) -> list[Record]:
    return read_records(made(layout.suite("test") / f"{name}.jsonl"))


def _singly(score: Callable[[str], T]) -> Callable[[list[str]], list[T]]:
    return lambda texts: [score(text) for text in texts]
