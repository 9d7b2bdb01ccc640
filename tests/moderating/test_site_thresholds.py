import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom, binomtest, norm

import ohae
from ohae.metrics.thresholds import joint_thresholds, rows_needed, safe_rank, threshold_for
from support.toys import harmless_comments


def by_number(texts):
    return [int("0" + text.partition("번")[0].strip(" *")) / 1000 for text in texts]


@pytest.mark.parametrize("rate", [0.001, 0.02, 0.3])
@pytest.mark.parametrize("rows", [1, 148, 149, 1000, 200_000])
def test_the_rank_is_the_binomial_bound(rows, rate):
    rank = safe_rank(rows, rate)
    assert binom.cdf(rank - 1, rows, rate) <= 0.05 < binom.cdf(rank, rows, rate)
    assert [rows >= rows_needed(rate, cuts) for cuts in (1, 2)] == [rank >= 1, rank >= 2]


def test_the_rate_holds_on_other_rows_where_the_plain_quantile_fails():
    samples = np.random.default_rng(0).standard_normal((1000, 600))
    cut = np.array([threshold_for(sample, 0.02) for sample in samples])
    true_rates = norm.sf(np.log(cut / (1 - cut)))
    assert np.mean(true_rates > 0.02) < 0.065
    assert true_rates.mean() > 0.01, "it does not waste the budget"
    assert np.mean(norm.sf(np.quantile(samples, 0.98, axis=1)) > 0.02) > 0.4


def test_the_rate_holds_for_all_outputs_together():
    rng, true_rates = np.random.default_rng(0), []
    for _ in range(600):
        main, *others = rng.standard_normal((4, 600))
        threshold, raised = joint_thresholds(main, np.array(others), expit(np.array([0.0, 1.0, 9.0])), 0.02)
        every = np.array([threshold, *raised])
        true_rates.append(1 - norm.cdf(np.log(every / (1 - every))).prod())
    assert np.mean(np.array(true_rates) > 0.02) < 0.07 and np.mean(true_rates) > 0.01


def test_the_figures_are_counts_with_wilson_intervals():
    scores = [*range(300), *range(250, 350)]
    table = {"text": [f"{score} 번 {row}" for row, score in enumerate(scores)], "label": [0] * 300 + [1] * 100}
    found = ohae.calibrate(table, by_number, max_fpr=0.05, review_fpr=0.2)

    # Of 300 rows, the binomial bound allows 8 at 5% and 48 at 20%.
    assert (found.flag.fpr["count"], found.review.fpr["count"]) == (8, 48)
    assert (found.flag.recall["count"], found.flag.precision["rows"]) == (58, 66)
    interval = binomtest(58, 100).proportion_ci(method="wilson")
    assert (found.flag.recall["low"], found.flag.recall["high"]) == pytest.approx(tuple(interval))
    assert "Recall: 58.0% (58 of 100; 95% interval 48.2% to 67.2%)" in found.summary()


def test_tied_scores_stay_under_the_threshold_or_the_promise_is_withheld():
    tied = ohae.calibrate(["700 번"] * 50 + ["100 번"] * 250, by_number)
    assert (tied.flag.fpr["count"], tied.promised) == (0, True)
    certain = ohae.calibrate(["1000 번"] * 50 + ["100 번"] * 250, by_number)
    assert not certain.promised and "50 harmless texts score 1" in certain.summary()


def test_the_saved_model_keeps_the_rate_and_has_two_levels(run, word_model):
    before = (word_model / "ohae.json").read_bytes()
    Path("site.txt").write_text("\n".join(harmless_comments(1000)), encoding="utf-8")
    printed = run("calibrate site.txt --max-fpr 0.05 --review-fpr 0.2 --output site").stdout
    assert "Hide at" in printed and "Review at" in printed and "recall and precision are unknown" in printed
    assert printed in Path("site/README.md").read_text(encoding="utf-8")
    assert (word_model / "ohae.json").read_bytes() == before

    assert sum(bool(row.flags) for row in ohae.load("site").predict(harmless_comments(1000))) < safe_rank(1000, 0.05)
    rows = ohae.load("site").predict(harmless_comments(3000, seed=1))
    assert 0.01 < np.mean([bool(row.flags) for row in rows]) <= 0.05
    assert 0.1 < np.mean([row.action != "keep" for row in rows]) <= 0.2
    assert all((row.action == "hide") == (row.label == "hate") for row in rows)

    Path("new.txt").write_text("\n".join(row.text for row in rows[:200]), encoding="utf-8")
    run("predict site new.txt --only-flagged --output sheet.csv")
    with Path("sheet.csv").open(encoding="utf-8-sig") as file:
        assert [row["action"] for row in csv.DictReader(file)] == [r.action for r in rows[:200] if r.action != "keep"]

    run("calibrate site site.txt --output again")
    assert {row.action for row in ohae.load("again").predict(harmless_comments(999))} == {"keep", "review", "hide"}


def test_other_outputs_rise_only_if_they_must_and_task_leaves_them_alone():
    rude = [f"{text} 바보" for text in harmless_comments(100)]
    assert ohae.calibrate(harmless_comments(400)).thresholds["toxic"] == 0.5
    found = ohae.calibrate(harmless_comments(400) + rude)
    assert found.thresholds["toxic"] > 0.9 and found.any_flag_fpr["value"] < 0.02
    assert ohae.calibrate(harmless_comments(400) + rude, task="hate").thresholds["toxic"] == 0.5


def test_the_sheet_to_label_has_random_rows_and_rows_near_the_threshold():
    Path("site.txt").write_text("\n".join(f"{number % 1000} 번" for number in range(3000)), encoding="utf-8")
    assert ohae.load(by_number).rows_to_label("site.txt", "label.jsonl", rows=300) == 300
    rows = [json.loads(line) for line in Path("label.jsonl").read_text(encoding="utf-8").splitlines()]
    drawn, near = ([row["score"] for row in rows if row["chosen_as"] == way] for way in ("random", "uncertain"))
    assert len(drawn) == 200 and min(drawn) < 0.05 and max(drawn) > 0.95
    assert len(set(near) - set(drawn)) == 100 and min(near) > 0.42 and max(near) < 0.58

    Path("done.jsonl").write_text("\n".join(json.dumps(row | {"verdict": "정상"}) for row in rows), encoding="utf-8")
    assert ohae.calibrate("done.jsonl", by_number).flag.fpr["rows"] == 200, "only the random rows set a rate"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_fpr": 2}, "between 0 and 1"),
        ({"max_fpr": float("nan")}, "between 0 and 1"),
        ({"review_fpr": 0.01}, "must be higher"),
        ({"output": "."}, "not empty"),
        ({"output": "out", "model": by_number}, "not a saved ohae model"),
        ({"label_column": "label"}, "no column named 'label'"),
        ({"data": {"text": ["가"], "label": [1]}}, "there are none"),
        ({"data": {"text": ["가"], "판정": [""]}}, "empty in every row"),
        ({"data": {"text": ["가"], "verdict": ["글쎄"]}}, "row 1: .* unknown label"),
        ({"data": None}, "not a NoneType"),
    ],
)
def test_a_mistake_is_refused_and_writes_nothing(options, message):
    Path("site.csv").write_text("text\n안녕\n", encoding="utf-8")
    with pytest.raises(ohae.OhaeError, match=message):
        ohae.calibrate(**{"data": "site.csv"} | options)
    assert [path.name for path in Path().iterdir()] == ["site.csv"]
