"""Turn the two-class models' logits into metrics: on the valid sets for choosing, and on dev and test for reporting."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from scipy.special import logit

from common import params, run, save_metrics
from ohae.evaluation.binary import interval
from ohae.evaluation.false_positives import figures, headline, interval_rows, keyword_rows, over_seeds, recall_curve
from ohae.evaluation.judged import Judged
from ohae.evaluation.recall import kinds_of_hate, recall_by_kind, restyled_recall
from ohae.evaluation.subgroups import subgroup_aucs, subgroup_rows
from ohae.evaluation.suite import Margins, Suite
from ohae.files import read_json
from ohae.report.tsv import Row, write_tsv
from suites import Judging, judging

Models = Mapping[str, list[Margins]]


def models_of(judged: Judging) -> Models:
    """Each model's margins by seed."""
    threshold = read_json(Path("metrics/release/choice.json"))["threshold"]
    return {variant: judged.seeds_of(variant) for variant in params("variants", dict[str, object])} | {
        "release": [judged.margins("data/logits/release", logit(threshold))],
        "ngram": [judged.margins("data/logits/ngram")],
    }


def write_figures(suite: Suite, trained: Models, folder: str, intervals: str) -> None:
    models = {**trained, "constant": [suite.always_hate()]}
    measured = {name: over_seeds(figures, suite, seeds) for name, seeds in models.items()}
    for name, by_seed in measured.items():
        save_metrics(f"{folder}/{name}.json", headline(suite, by_seed))
    baseline = measured.get("baseline")
    write_tsv(
        Path(intervals), ({"model": m, **row} for m in models for row in interval_rows(suite, measured[m], baseline))
    )
    restyled = {name: [restyled_recall(suite, margins) for margins in seeds] for name, seeds in trained.items()}
    means = {
        name: {style: np.mean([s[style] for s in seeds]) for style in seeds[0]} for name, seeds in restyled.items()
    }
    save_metrics(f"metrics/restyled/{suite.reference}.json", means)


def implicit_rows(suite: Suite, seeds: list[Margins]) -> Iterable[Row]:
    recalls = over_seeds(recall_by_kind, suite, seeds)
    for kind, rows in kinds_of_hate(suite).items():
        yield {"kind": kind, "rows": int(rows.sum()), **interval(recalls[kind,].mean(axis=0))}


def main() -> None:
    valid, dev = judging("valid"), judging("dev")
    write_figures(valid.suite, models_of(valid), "metrics/valid", "metrics/details/valid_intervals.tsv")
    suite, models = dev.suite, models_of(dev)
    write_figures(suite, models, "metrics/variants", "metrics/details/intervals.tsv")
    Judged.of_suite(suite, models).save(Path("data/judged/variants.json"))

    tables: dict[str, Mapping[str, Iterable[Row]]] = {
        "keywords": {name: keyword_rows(suite, seeds) for name, seeds in models.items()},
        "recall": {name: recall_curve(suite, seeds) for name, seeds in models.items()},
        "subgroups": {name: subgroup_rows(over_seeds(subgroup_aucs, suite, seeds)) for name, seeds in models.items()},
        "implicit": {name: implicit_rows(suite, seeds) for name, seeds in models.items()},
    }
    for table, by_model in tables.items():
        rows = ({"model": name, **row} for name, its_rows in by_model.items() for row in its_rows)
        write_tsv(Path(f"metrics/details/{table}.tsv"), rows)


if __name__ == "__main__":
    run(main)
