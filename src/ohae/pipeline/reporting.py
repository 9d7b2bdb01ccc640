"""From the tables that evaluation writes to the page of results and its plots."""

from collections.abc import Mapping
from pathlib import Path

from ohae.evaluation.suite import UNSEEN_KEYWORDS
from ohae.files import read_json, write_text
from ohae.papers.thesis.interval_table import IntervalTable
from ohae.papers.thesis.overview import Overview
from ohae.papers.thesis.page import ThesisPage
from ohae.papers.thesis.plots import (
    plot_against_recall,
    plot_behaviours,
    plot_by_domain,
    plot_by_keyword,
    plot_groups,
    plot_implicit,
    plot_training,
)
from ohae.pipeline import layout
from ohae.pipeline.stage import note
from ohae.tables.printed import read_tsv, write_tsv


def report(run: Mapping[str, object], recall: float) -> None:
    """Write the page and the plots of the test side. `run` names the mapping, checkpoint, layers and select_on."""
    intervals, keywords = read_tsv(layout.details("intervals")), read_tsv(layout.details("keywords"))
    test, valid = IntervalTable(intervals), IntervalTable(read_tsv(layout.details("valid_intervals")))
    sets = read_json(layout.data_metrics("sets.json"))["test"]
    unreviewed = sum(counts["unreviewed"] for counts in sets.values())
    caveat = " ".join(filter(None, [note(), f"{unreviewed} sentences are unreviewed." if unreviewed else ""]))
    restyled = {model: row for model, row in read_json(layout.restyled_metrics("dev")).items() if model != "note"}
    outputs = {row["model"]: row["outputs"].split() for row in read_tsv(layout.details("outputs"))}

    groups, behaviours = read_tsv(layout.details("groups")), read_tsv(layout.details("behaviours"))
    overview = Overview(test, valid, outputs, keywords, groups, behaviours)
    by_domain = [
        {
            "model": r["model"],
            "domain": r["set"],
            "rows": r["rows"],
            "fpr_at_recall": r["value"],
            "low": r["low"],
            "high": r["high"],
        }
        for r in intervals
        if (r["subset"], r["figure"]) == ("all", "fpr_at_recall") and r["model"] != "constant"
    ]
    write_tsv(layout.plot("by_domain.tsv"), ({"bar": f"{row['domain']}: {row['model']}", **row} for row in by_domain))
    plot_by_domain(layout.plot("by_domain.png"), by_domain, recall, caveat)
    seen = [row for row in keywords if not row["domain"].startswith(UNSEEN_KEYWORDS)]
    plot_by_keyword(layout.plot("by_keyword.png"), seen, recall, caveat)
    plot_against_recall(layout.plot("against_recall.png"), read_tsv(layout.details("recall")), recall, caveat)
    plot_implicit(layout.plot("implicit.png"), read_tsv(layout.details("implicit")), recall, note())
    plot_groups(layout.plot("groups.png"), [row for row in groups if row["model"] in overview.models], note())
    plot_behaviours(layout.plot("behaviours.png"), [r for r in behaviours if r["model"] in overview.models], note())

    opening = ["# Results\n", *([f"**{caveat}**\n"] if caveat else [])]
    sections = [overview.markdown(recall), ThesisPage(test, sets, restyled).markdown(run)]
    write_text(layout.RESULTS_PAGE, "\n".join([*opening, *sections]))


def plot_curves(curves: Mapping[str, Mapping[int, Path]]) -> None:
    """Draw the training curves, given each variant's file for each seed."""
    points = [
        {"model": variant if len(by_seed) == 1 else f"{variant}/{seed}", **point}
        for variant, by_seed in curves.items()
        for seed, path in by_seed.items()
        for point in read_json(path)
    ]
    write_tsv(layout.plot("training.tsv"), points)
    plot_training(layout.plot("training.png"), points, note())
