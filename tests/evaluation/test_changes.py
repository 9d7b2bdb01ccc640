"""The verdicts of `ohae compare`, on runs whose difference is known."""

import numpy as np

from ohae.evaluation.changes import RunScores, paired_changes

DEV = [(f"d{number}", int(number < 10)) for number in range(20)]
NEWS = [(f"n{number}", 0) for number in range(200)]


def run(*flagged_by_seed, news=NEWS):
    """Dev is told apart perfectly. Each seed flags its count of the news sentences."""
    dev = [[2.0 * label - 1 for _, label in DEV]] * len(flagged_by_seed)
    flags = [np.where(np.arange(len(news)) < count, 2.0, -2.0).tolist() for count in flagged_by_seed]
    outputs = {"model": {"dev": dev, "news": flags}}
    return RunScores(sets={"dev": DEV, "news": news}, outputs=outputs, domains=["news"], recall=0.8)


def change(before, after, figure="news.fpr_at_recall"):
    return next(found for found in paired_changes(before, after) if found.figure == figure)


def test_fewer_false_positives_are_better_and_so_is_more_accuracy():
    found = change(run(100), run(60))
    assert (found.before, found.after, found.verdict, found.one_seed) == (0.5, 0.3, "better", True)
    assert change(run(100), run(60), "news.accuracy").verdict == "better"
    assert change(run(60), run(100)).verdict == "worse"
    assert change(run(100), run(99)).verdict == "within noise"


def test_a_wide_spread_over_seeds_turns_the_same_difference_into_noise():
    steady, spread = change(run(99, 100, 101), run(59, 60, 61)), change(run(50, 100, 150), run(10, 60, 110))
    assert (steady.verdict, spread.verdict, spread.one_seed) == ("better", "within noise", False)


def test_runs_on_other_rows_are_compared_on_those_they_share():
    whole, half = run(100), run(50, news=NEWS[50:150])
    found = change(whole.shared_with(half), half.shared_with(whole))
    assert (found.before, found.after, found.interval) == (0.5, 0.5, (0, 0))
