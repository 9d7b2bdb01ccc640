"""`ohae predict` with a small n-gram model on 1,000,000 rows, against 100,000."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import Result
from benchmarks.predict_scale import cost_of_predicting
from benchmarks.project import comments
from benchmarks.scaling import tenfold
from ohae.corpora.tasks import BINARY
from ohae.models.ngram import NgramClassifier
from ohae.models.settings import NgramSettings

SMALL = NgramSettings(shortest=3, longest=3, min_texts=2, inverse_penalty=4, balanced=True)


def benchmark() -> Result:
    with tempfile.TemporaryDirectory() as folder:
        NgramClassifier.fit(comments("train"), [BINARY], SMALL).save(Path(folder))
        result = tenfold(partial(cost_of_predicting, Path(folder)), 1_000_000, "rows")
    return result | {"hours_for_100_million": 10**8 / result["ours"] / 3600}
