"""From the two-class models' stored logits to their metrics files and tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from ohae.evaluation.false_positives import keyword_rows, recall_curve, subgroup_aucs, subgroup_rows
from ohae.evaluation.figures import ModelMargins, over_seeds
from ohae.evaluation.model_figures import all_figures
from ohae.evaluation.recall import restyled_recall
from ohae.evaluation.suite import Margins, Suite
from ohae.evaluation.summary import behaviour_rows, contrast_rows, group_rows, headline, implicit_rows, interval_rows
from ohae.pipeline import layout
from ohae.pipeline.judged import Judged
from ohae.pipeline.stage import save_metrics
from ohae.pipeline.suites import Part, load_suite, stored_margins
from ohae.tables.printed import Row, write_tsv

Models = Mapping[str, Sequence[ModelMargins]]
"""Each model's margins by seed."""


def evaluate(part: Part, logits: Mapping[str, Sequence[Path]]) -> None:
    """Write one side's figures. `logits` has each model's folder for each seed.

    The tables compare every model on the same rows, and so on the draw of K-MHaS. The metrics files of the models that
    were scored on all of it are of all of it.
    """
    suite = load_suite(part)
    models = {name: [stored_margins(suite, folder) for folder in folders] for name, folders in logits.items()}
    prefix = "valid_" if part == "valid" else ""
    whole = load_suite(part, whole=True) if layout.draws(part).exists() else suite
    on_whole = {
        name: [stored_margins(whole, folder)]
        for name, (folder, *_) in logits.items()
        if folder in layout.SCORED_WHOLE and whole is not suite
    }
    _write_figures(suite, models, part, layout.details(f"{prefix}intervals"))
    for name, seeds in on_whole.items():
        plain = whole.without_resamples
        save_metrics(layout.model_metrics(part, name), headline(plain, over_seeds(all_figures, plain, seeds)))
    save_metrics(layout.restyled_metrics(suite.reference), {m: _restyled(suite, seeds) for m, seeds in models.items()})
    _write_table(f"{prefix}behaviours", {name: behaviour_rows(suite, seeds) for name, seeds in models.items()})
    _write_table(
        f"{prefix}outputs", {name: [{"outputs": " ".join(seeds[0].by_output)}] for name, seeds in models.items()}
    )

    hate = {name: [seed.hate for seed in seeds] for name, seeds in models.items()}
    tables: dict[str, Callable[[Suite, Sequence[Margins]], Iterable[Row]]] = {
        "groups": group_rows,
        "contrast": contrast_rows,
        "keywords": keyword_rows,
    }
    if part == "test":
        tables |= {"recall": recall_curve, "implicit": implicit_rows, "subgroups": _subgroup_rows}
        scored = {name: (whole, on_whole[name]) if name in on_whole else (suite, models[name]) for name in models}
        Judged.of_suite(whole, scored).save(layout.judged("variants"))
    for table, rows_of in tables.items():
        _write_table(prefix + table, {name: rows_of(suite, seeds) for name, seeds in hate.items()})


def _write_figures(suite: Suite, trained: Models, part: Part, intervals: Path) -> None:
    # At this threshold the constant model's score is 1, as its calibration error should assume.
    models = {**trained, "constant": [ModelMargins.of_hate(suite.always_hate(), threshold=1 - 1e-9)]}
    measured = {name: over_seeds(all_figures, suite, seeds) for name, seeds in models.items()}
    for name, by_seed in measured.items():
        save_metrics(layout.model_metrics(part, name), headline(suite, by_seed))
    others = measured.get("baseline"), measured.get("control")
    write_tsv(intervals, ({"model": m, **row} for m in models for row in interval_rows(suite, measured[m], *others)))


def _restyled(suite: Suite, seeds: Sequence[ModelMargins]) -> dict[str, float]:
    recalls = [restyled_recall(suite, seed.hate) for seed in seeds]
    return {style: fmean(recall[style] for recall in recalls) for style in recalls[0]}


def _subgroup_rows(suite: Suite, seeds: Sequence[Margins]) -> Iterable[Row]:
    return subgroup_rows(over_seeds(subgroup_aucs, suite, seeds))


def _write_table(table: str, by_model: Mapping[str, Iterable[Row]]) -> None:
    write_tsv(layout.details(table), ({"model": name, **row} for name, rows in by_model.items() for row in rows))
