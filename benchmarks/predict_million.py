"""`ohae predict` with the packaged model on 1,000,000 rows, and on 100,000."""

from benchmarks.harness import Result
from benchmarks.predict_scale import predicting_tenfold
from benchmarks.project import made
from ohae.pipeline import layout

ROWS = 1_000_000


def benchmark() -> Result:
    result = predicting_tenfold(made(layout.PACKAGED), ROWS)
    return result | {"hours_for_100_million": 10**8 / result["ours"] / 3600}
