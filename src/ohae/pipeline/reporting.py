"""From the tables that evaluation writes to the page of results and its plots."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from ohae.corpora.records import stream_records
from ohae.evaluation.suite import UNSEEN_KEYWORDS
from ohae.files import read_json, write_text
from ohae.papers.thesis import plots
from ohae.papers.thesis.glosses import GLOSSES
from ohae.papers.thesis.interval_table import IntervalTable
from ohae.papers.thesis.overview import Overview
from ohae.papers.thesis.page import ThesisPage
from ohae.pipeline import layout
from ohae.pipeline.stage import note
from ohae.tables.printed import Row, read_tsv, write_tsv

_PLOTS = ("by_domain", "against_recall", "by_keyword", "by_keyword_substituted", "groups", "behaviours", "implicit")


def interval_table() -> IntervalTable:
    outputs = {row["model"]: row["outputs"].split() for row in read_tsv(layout.details("outputs"))}
    return IntervalTable(read_tsv(layout.details("intervals")), outputs)


def report(run: Mapping[str, object], recall: float) -> None:
    """Write the page and the plots of the test side. `run` names the mapping, checkpoint, layers and select_on."""
    figures, sets = interval_table(), read_json(layout.data_metrics("sets.json"))["test"]
    keywords, groups, behaviours = (read_tsv(layout.details(name)) for name in ("keywords", "groups", "behaviours"))
    described, restyled = map(_without_note, (layout.data_metrics("description.json"), layout.restyled_metrics("dev")))
    outputs = read_json(layout.model_metrics("test", "release")).get("outputs", {})
    overview = Overview(figures, keywords, groups, behaviours, outputs)
    thesis = ThesisPage(figures, sets, described, restyled, keywords, read_json(layout.KEYWORDS)["lists"]["identity"])
    unreviewed = sum(counts["unreviewed"] for counts in sets.values())
    caveat = " ".join(filter(None, [note(), f"{unreviewed} sentences are unreviewed." if unreviewed else ""]))

    # A constant model or a word list reaches the recall only by flagging everything, which a plot would misstate.
    ranking = {row["model"] for row in _false_alarms(figures.models) if float(row["value"]) < 1}
    trained = [model for model in figures.models if model in {*ranking, *overview.models}]
    bars = (
        {"bar": f"{row['set']}: {row['model']}", "model": row["model"], "domain": row["set"], "rows": row["rows"]}
        | {"fpr_at_recall": row["value"], "low": row["low"], "high": row["high"]}
        for row in _false_alarms(trained)
    )
    write_tsv(layout.plot("by_domain.tsv"), bars)
    draw_plots(layout.plot("plot.png"), trained, overview.models, recall, GLOSSES, caveat)

    opening = ["# Results\n", *([f"**{caveat}**\n"] if caveat else [])]
    images = ["## Plots\n", *(f"![{name}](plots/{name}.png)\n" for name in (*_PLOTS, "training"))]
    write_text(layout.RESULTS_PAGE, "\n".join([*opening, overview.markdown(recall), thesis.markdown(run), *images]))


def draw_plots(
    like: Path, models: Collection[str], main: Collection[str], recall: float, glosses: Mapping[str, str], caveat: str
) -> None:
    """Each file has the folder and the suffix of `like`. The plots with many lines show only the `main` models."""
    path = like.with_stem
    plots.plot_by_domain(path("by_domain"), _false_alarms(models), recall, caveat)
    plots.plot_against_recall(path("against_recall"), _rows("recall", models), recall, caveat)
    seen = [row for row in _rows("keywords", models) if row["domain"] != UNSEEN_KEYWORDS]
    for name, substituted in (("by_keyword", False), ("by_keyword_substituted", True)):
        rows = [row for row in seen if row["domain"].endswith("_substituted") == substituted]
        plots.plot_by_keyword(path(name), rows, recall, glosses, caveat)
    plots.plot_implicit(path("implicit"), _rows("implicit", models), recall, caveat)
    plots.plot_groups(path("groups"), _rows("groups", main), caveat)
    plots.plot_behaviours(path("behaviours"), _rows("behaviours", main), caveat)


def plot_curves(variants: Sequence[str], seeds: Sequence[int]) -> None:
    """A variant with several outputs is validated on more rows than the others."""
    points = []
    for variant in variants:
        count = sum(1 for _ in stream_records(layout.training_rows(layout.training_inputs(variant), "valid")))
        for seed in seeds:
            run = {"model": variant, "seed": seed, "valid_rows": count}
            points += [run | point for point in read_json(layout.curve(variant, seed))]
    write_tsv(layout.plot("training.tsv"), points)
    plots.plot_training(layout.plot("training.png"), points, note())


def _rows(table: str, models: Collection[str]) -> list[Row]:
    return [row for model in models for row in read_tsv(layout.details(table)) if row["model"] == model]


def _false_alarms(models: Collection[str]) -> list[Row]:
    rows = [row for row in _rows("intervals", models) if (row["subset"], row["figure"]) == ("all", "fpr_at_recall")]
    return sorted(rows, key=lambda row: row["set"].endswith("_substituted"))


def _without_note(path: Path) -> dict[str, Any]:
    return {key: value for key, value in read_json(path).items() if key != "note"}
