"""What spans cost beside plain scoring, and whether hiding them clears a flag. Both use the packaged model."""

from functools import partial
from statistics import fmean

import ohae
from benchmarks.harness import Result, race
from benchmarks.project import comments, made
from ohae.pipeline import layout

FLAGGED, UNFLAGGED = 200, 1800


def benchmark() -> Result:
    model = ohae.load(made(layout.PACKAGED))
    scored = model.predict(dict.fromkeys(record.text for record in comments("train")))
    texts = [row.text for row in scored if row.flags][:FLAGGED] + [r.text for r in scored if not r.flags][:UNFLAGGED]
    result = race(partial(model.predict, texts, spans=True), partial(model.predict, texts), len(texts), "rows", 5)
    return result | {
        "peer_is": "no peer, but our own scoring without spans",
        "times_plain_scoring": 1 / result["ratio"],
        "flagged_share": FLAGGED / len(texts),
        "on_valid": _masking(model, [record.text for record in comments("valid")]),
    }


def _masking(model: ohae.Model, texts: list[str]) -> Result:
    flagged = [row for row in model.predict(texts, mask=True) if row.flags]
    again = model.predict([row.masked or "" for row in flagged])
    hidden = sum(span.end - span.start for row in flagged for span in row.spans or ())
    return {
        "flagged": len(flagged),
        "cleared_share": fmean(not row.flags for row in again),
        "hidden_share": hidden / sum(len(row.text) for row in flagged),
    }
