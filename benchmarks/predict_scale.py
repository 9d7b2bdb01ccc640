"""`ohae predict` with the baseline on 10,240 rows, and on one batch of 1,024. Does an encoder's memory level off?"""

import random
import tempfile
from functools import partial
from pathlib import Path

import ohae
from benchmarks.harness import Result
from benchmarks.project import baseline, dev_auc
from benchmarks.scaling import ROOT, Cost, cost_of, tenfold

ROWS = 10_240


def benchmark() -> Result:
    return predicting_tenfold(baseline(), ROWS)


def predicting_tenfold(model: Path, rows: int) -> Result:
    return tenfold(partial(_cost_of_predicting, model), rows, "rows") | {"our_dev_auc": dev_auc(ohae.load(model))}


def _cost_of_predicting(model: Path, rows: int) -> Cost:
    # Texts of varied length that hardly ever repeat, since a repeated text is scored once.
    words, draw = (ROOT / "data/sample/news.txt").read_text(encoding="utf-8").split(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        lines = (" ".join(draw.choices(words, k=draw.randint(2, 12))) for _ in range(rows))
        (texts := Path(folder, "texts.txt")).write_text("\n".join(lines), encoding="utf-8")
        cost = cost_of("-m", "ohae.cli.main", "predict", model, texts, stdout=output)
        output.seek(0)
        if (printed := sum(1 for _ in output)) != rows:
            raise RuntimeError(f"ohae predict printed {printed} rows of {rows}")
    return cost
