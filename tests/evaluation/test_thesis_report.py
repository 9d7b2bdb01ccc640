"""The results page and its plots, from small tables whose right reading is plain."""

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure as Drawing

from ohae.corpora.keywords import standard_keywords
from ohae.papers.thesis import plots
from ohae.papers.thesis.glosses import GLOSSES
from ohae.papers.thesis.interval_table import Figure, IntervalTable
from ohae.papers.thesis.overview import Overview
from ohae.papers.thesis.page import ThesisPage


def table(*figures, seed_sd="", value=0.5):
    """The release is 0.2 below the baseline on each."""
    row = {"rows": 9, "value": value, "low": 0.4, "high": 0.6, "seed_sd": seed_sd}
    row |= {"change": -0.2, "change_low": -0.3, "change_high": -0.1}
    rows = [{"set": f.set, "subset": f.subset, "figure": f.name, **row} for f in figures]
    return IntervalTable([row | {"model": model} for model in ("baseline", "release") for row in rows], {})


@pytest.mark.parametrize(("figure", "verdict"), [("auc", "**cost**"), ("fpr_at_recall", "gain")])
def test_a_fall_is_a_cost_unless_lower_is_better(figure, verdict):
    assert f"-0.200 [-0.30, -0.10], {verdict} |" in Overview(table(Figure("dev", figure)), [], [], []).markdown(0.8)


def test_a_cost_outside_the_headline_is_listed_and_a_gain_is_not():
    page = Overview(table(Figure("dev", "precision"), Figure("news", "fped")), [], [], []).markdown(0.8)
    assert "`dev.precision`" in page
    assert "fped" not in page


def test_the_spread_over_seeds_is_shown_and_explained():
    one, several = (table(Figure("dev", "auc"), seed_sd=spread) for spread in ("", "0.012"))
    assert [each.cell("release", Figure("dev", "auc")) for each in (one, several)] == [
        "0.500 [0.40, 0.60]",
        "0.500 ± 0.012 [0.40, 0.60]",
    ]
    assert "one seed" in one.caption and "one seed" not in several.caption


def test_coverage_keeps_substituted_sentences_apart():
    held = [("news", "게이", 4), ("news", "레즈", 1), ("news_substituted", "레즈", 3), ("posts", "레즈", 3)]
    keywords = [{"domain": domain, "keyword": keyword, "rows": rows} for domain, keyword, rows in held]
    counts = {"sentences": 8, "substituted": 3, "unreviewed": 0, "rejected": {}, "uncovered": ""}
    sets = {"news": counts, "posts": counts}
    page = ThesisPage(table(Figure("dev", "f1")), sets, {}, {"baseline": {}}, keywords, ["게이", "레즈", "난민"])
    text = page.markdown({"mapping": "", "select_on": "", "layers": 1, "checkpoint": ""})
    assert "| news | 1 | 2 | 난민 (0) |" in text
    assert "| posts | 0 | 0 | 게이 (0), 레즈 (3), 난민 (0) |" in text
    assert "| all together | 2 | 2 | 난민 (0) |" in text


def test_every_standard_keyword_has_a_gloss():
    keywords = standard_keywords()
    assert {*keywords.matcher().keywords, *keywords.unseen} <= GLOSSES.keys()


@pytest.fixture
def drawn(monkeypatch, tmp_path):
    """Calls a plot, and returns its panels in place of saving it."""

    def draw(plot, *arguments):
        found = []
        monkeypatch.setattr(Drawing, "savefig", lambda self, path, **_: (found.extend(self.axes), path.touch()))
        plot(tmp_path / "plot.png", *arguments, "")
        assert all(axes.get_xlabel() for axes in found) and found[0].get_ylabel()
        return found

    return draw


def test_a_model_keeps_its_colour_whichever_others_are_drawn(drawn):
    row = {"set": "news", "domain": "news", "kind": "k", "rows": 9, "value": 0.5, "low": 0.4, "high": 0.6}
    rows = [row | {"model": model, "recall": 0.5, "fpr": 0.1} for model in ("baseline", "mine", "release")]
    [bars] = drawn(plots.plot_by_domain, rows, 0.8)
    colours = [to_hex(bar.get_facecolor()) for bar in bars.patches]
    assert len(set(colours)) == 3
    for plot, arguments in ((plots.plot_against_recall, [0.8]), (plots.plot_behaviours, [])):
        [axes] = drawn(plot, rows[:0:-1], *arguments)
        assert [to_hex(line.get_color()) for line in axes.lines[:2]] == colours[:0:-1]


def test_a_cell_of_few_sentences_is_painted_in_part(drawn):
    rows = [
        {"model": "baseline", "domain": "news", "keyword": keyword, "rows": count, "fpr_at_recall": 1}
        for keyword, count in (("게이", 1), ("난민", 10), ("농부", 30))
    ]
    [axes] = drawn(plots.plot_by_keyword, rows, 0.8, GLOSSES)
    one, ten, thirty = (cell.get_width() for cell in axes.patches)
    assert 10 * one == pytest.approx(ten) == thirty
    assert [label.get_text() for label in axes.get_yticklabels()] == ["gay  게이", "refugee  난민", "농부"]


def test_curves_from_different_validation_sets_share_no_panel(drawn):
    point = {"seed": 0, "step": 1, "loss": 1, "penalty": 0, "valid_f1": 0.5, "valid_auc": 0.5}
    rows = [point | {"model": m, "valid_rows": n} for m, n in (("baseline", 790), ("wide", 3000), ("soc_id", 790))]
    panels = [axes for axes in drawn(plots.plot_training, rows) if axes.get_ylabel() == "AUC"]
    assert [[line.get_label() for line in axes.lines] for axes in panels] == [["baseline", "soc_id"], ["wide"]]
    assert "790 rows" in panels[0].get_title()
