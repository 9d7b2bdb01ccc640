import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binom, binomtest, norm

import ohae
from ohae.metrics.thresholds import joint_thresholds, rows_needed, safe_rank
from support.toys import harmless_comments

CASES = Path(__file__).parents[1] / "cases/files"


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
    cut = np.array([joint_thresholds(sample[:, None], np.array([0.5]), 1, 0.02)[0][0] for sample in samples])
    true_rates = norm.sf(np.log(cut / (1 - cut)))
    assert np.mean(true_rates > 0.02) < 0.065
    assert true_rates.mean() > 0.01, "it does not waste the budget"
    assert np.mean(norm.sf(np.quantile(samples, 0.98, axis=1)) > 0.02) > 0.4


@pytest.mark.parametrize("leading", [1, 2])
def test_the_rate_holds_for_all_outputs_together_and_most_of_it_is_spent(leading):
    rng, true_rates = np.random.default_rng(0), []
    for _ in range(600):
        found, _ = joint_thresholds(rng.standard_normal((2000, 4)), expit(np.array([0.0, 0, 1, 9])), leading, 0.02)
        true_rates.append(1 - norm.cdf(logit(found)).prod())
        assert found[3] == expit(9.0), "an output that flags nothing need not move"
    assert np.mean(np.array(true_rates) > 0.02) < 0.07 and np.mean(true_rates) > 0.02 * 2 / 3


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
    assert all((row.action == "hide") == bool(row.flags) for row in rows)

    Path("new.txt").write_text("\n".join(row.text for row in rows[:200]), encoding="utf-8")
    run("predict site new.txt --only-flagged --output sheet.csv")
    with Path("sheet.csv").open(encoding="utf-8-sig") as file:
        assert [row["action"] for row in csv.DictReader(file)] == [r.action for r in rows[:200] if r.action != "keep"]

    run("calibrate site site.txt --output again")
    assert {row.action for row in ohae.load("again").predict(harmless_comments(999))} == {"keep", "review", "hide"}


def test_harmless_rows_move_every_output_that_flags_them_unless_a_task_is_named():
    rude = [f"{text} 바보" for text in harmless_comments(100)]
    found = ohae.calibrate(harmless_comments(400) + rude)
    assert found.thresholds["toxic"] > 0.9 and found.any_flag_fpr["value"] < 0.02
    assert ohae.calibrate(harmless_comments(400) + rude, task="hate").thresholds["toxic"] == 0.5


def test_not_hate_moves_hate_alone_and_the_card_says_what_changed(run, real_model):
    printed = run(f"calibrate {CASES}/one_insult.csv --output site").stdout
    before, after = ohae.load(), ohae.load("site")
    assert [name for name, at in after.thresholds.items() if at != before.thresholds[name]] == ["hate"]
    assert f"no other:\n  hate: flag from {before.threshold:.6g} to {after.threshold:.6g}" in printed
    card = Path("site/README.md").read_text(encoding="utf-8")
    assert all(f"`{name}`, flagged from {at:.6g}" in card for name, at in after.thresholds.items())
    assert f"`hate`, flagged from {before.threshold:.6g}" not in card
    assert "toxic" in after.predict("너 죽여버린다")[0].flags


def test_bland_rows_do_not_lower_the_thresholds_until_other_text_is_flagged(real_model):
    found = ohae.calibrate(["감사합니다 좋은 하루 보내세요"] * 500, output="site")
    assert found.threshold < ohae.load().threshold and found.reference.after["toxic"].false_alarms <= 450 / 5


def test_a_blocked_row_is_no_false_alarm(real_model):
    found = ohae.calibrate(CASES / "four_spam.csv", block=["대출 문의"], output="site")
    assert found.flag.fpr["rows"] == ohae.calibrate(CASES / "four_spam.csv").flag.fpr["rows"] - 4
    assert max(found.thresholds.values()) < 0.999
    assert ohae.load("site").predict("대출 문의 받습니다")[0].flags[-1] == "blocked"


def test_calibrating_again_applies_the_new_rate_and_keeps_the_rest():
    rows = harmless_comments(1000)
    strict = ohae.calibrate(rows, max_fpr=0.01, review_fpr=0.2, block=["광고"], output="strict")
    looser = ohae.calibrate(rows, "strict", max_fpr=0.1, output="looser")
    assert all(looser.thresholds[name] < at for name, at in strict.thresholds.items())
    assert looser.thresholds == ohae.calibrate(rows, max_fpr=0.1).thresholds
    assert looser.review.threshold == strict.review.threshold

    assert not ohae.calibrate(rows, "looser", block=["도박"], allow=["광고"], output="listed").changes
    found = ohae.load("listed").predict(["도박", "광고"])
    assert ["blocked" in each.flags for each in found] == [True, False]


def test_a_task_takes_its_own_labels_and_its_levels_act_without_being_named_again(run):
    rows = [(text, "not_toxic") for text in harmless_comments(500)] + [("바보", "toxic")]
    Path("site.csv").write_text("text,label\n" + "\n".join(map(",".join, rows)), encoding="utf-8")
    assert "Recall: 100.0%" in run("calibrate site.csv --task toxic --review-fpr 0.2 --output site").stdout
    assert ohae.load("site").thresholds["hate"] == 0.5
    actions = [each.action for each in ohae.load("site").predict([text for text, _ in rows])]
    assert actions[-1] == "hide" and 50 < actions.count("review") < 100


@pytest.mark.parametrize("target", [{"output": "site"}, {"policy": "site.toml"}])
def test_thresholds_that_silence_the_model_are_saved_only_by_force(real_model, target):
    abuse = [f"씨발 개새끼야 병신아 죽여버린다 {number}" for number in range(200)]
    with pytest.raises(ohae.OhaeError, match=r"would catch \d+ of \d+ reference texts.*--force"):
        ohae.calibrate(abuse, **target)
    assert not list(Path().iterdir())
    assert "Warning: `" in ohae.calibrate(abuse, force=True, **target).summary()
    assert len(list(Path().iterdir())) == 1


def test_a_phrase_that_blocks_everyday_text_is_refused():
    with pytest.raises(ohae.OhaeError, match=r"`blocked` would flag \d+ of \d+ harmless"):
        ohae.calibrate(harmless_comments(200), block=list("이요다가는"), output="site")


def test_a_surface_gets_its_thresholds_and_the_rest_of_the_policy_stays(run):
    rules = '[chat] # 잡담\ntoxic = { action = "keep" }\n\n[names]\ntoxic = { action = "hide" }\n'
    Path("rules.toml").write_text(rules, encoding="utf-8")
    rows = harmless_comments(1000) + [f"{text} 바보" for text in harmless_comments(100)]
    Path("site.txt").write_text("\n".join(rows), encoding="utf-8")
    for rate in (0.01, 0.1):
        run(f"calibrate site.txt --policy rules.toml --surface chat --max-fpr {rate}")
        model = ohae.load(policy="rules.toml", surface="chat")
        assert rate / 3 < np.mean([each.action != "keep" for each in model.predict(rows)]) < rate
    assert model.thresholds["toxic"] == 0.5 and model.on("names").thresholds == ohae.load().thresholds
    assert set(rules.splitlines()) < set(Path("rules.toml").read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize(("verdict", "task"), [("정상", None), ("not_hate", None), ("정상", "hate"), ("정상", "toxic")])
def test_the_audit_gives_the_same_threshold(verdict, task):
    texts = [*harmless_comments(400), *(f"{text} 꺼져" for text in harmless_comments(40))]
    table = {"text": texts, "verdict": [verdict] * 400 + ["혐오"] * 40}
    threshold = ohae.calibrate(table, max_fpr=0.05, task=task).threshold
    assert f"the threshold {threshold:.12g}." in ohae.audit(data=table, max_fpr=0.05, task=task).summary()


def test_the_sheet_to_label_has_random_rows_and_rows_near_the_threshold():
    Path("site.txt").write_text("\n".join(f"{number % 1000} 번" for number in range(3000)), encoding="utf-8")
    assert ohae.load(by_number).rows_to_label("site.txt", "label.jsonl", rows=300) == 300
    rows = [json.loads(line) for line in Path("label.jsonl").read_text(encoding="utf-8").splitlines()]
    drawn, near = ([row["score"] for row in rows if row["chosen_as"] == way] for way in ("random", "uncertain"))
    assert len(drawn) == 200 and min(drawn) < 0.05 and max(drawn) > 0.95
    assert len(set(near) - set(drawn)) == 100 and min(near) > 0.42 and max(near) < 0.58

    Path("done.jsonl").write_text("\n".join(json.dumps(row | {"verdict": "정상"}) for row in rows), encoding="utf-8")
    assert ohae.calibrate("done.jsonl", by_number).flag.fpr["rows"] == 200, "only the random rows set a rate"


def test_near_copies_do_not_crowd_the_rows_that_teach():
    flood = [f"499 번 지금 가입하시면 첫 충전에 보너스를 드립니다 {number}" for number in range(60)]
    others = [f"{number} 번" for number in [*range(100, 400), *range(600, 900)]]
    Path("site.txt").write_text("\n".join(flood + others), encoding="utf-8")
    ohae.load(by_number).rows_to_label("site.txt", "label.jsonl", rows=90)
    rows = [json.loads(line) for line in Path("label.jsonl").read_text(encoding="utf-8").splitlines()]
    near = [row["text"] for row in rows if row["chosen_as"] == "uncertain"]
    assert len(near) == 30 and len(set(near) & set(flood)) <= 1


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
        ({"surface": "chat"}, "no policy was given"),
        ({"policy": "game"}, "no policy file to write into"),
        ({"policy": "policy.toml", "block": ["광고"]}, "holds its own lists"),
        ({"data": CASES / "label_in_korean.csv"}, "'라벨' seems to hold labels"),
        ({"data": None}, "not a NoneType"),
    ],
)
def test_a_mistake_is_refused_and_writes_nothing(options, message):
    Path("site.csv").write_text("text\n안녕\n", encoding="utf-8")
    with pytest.raises(ohae.OhaeError, match=message):
        ohae.calibrate(**{"data": "site.csv"} | options)
    assert [path.name for path in Path().iterdir()] == ["site.csv"]
