"""What each release stored still opens, whole."""

import json
import shutil
from pathlib import Path

import pytest

import ohae
from ohae.corpora.review.verdicts import Verdict, read_verdicts
from ohae.corpora.scrape.reader import PageStore
from ohae.pipeline import params
from ohae.pipeline.checks import check_trials, checked_parameters

RELEASES = Path(__file__).with_name("releases")
PREDICTED = {
    f"{path.parent.name}/{name}": predictions
    for path in sorted(RELEASES.glob("*/predictions.json"))
    for name, predictions in json.loads(path.read_bytes()).items()
}


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def stored(request):
    return request.param


def test_a_model_with_every_kind_of_member_gives_the_scores_that_it_gave(stored):
    model, scores = ohae.load(stored / "model"), json.loads((stored / "scores.json").read_bytes())
    assert {row.text: row.score for row in model.predict(scores)} == pytest.approx(scores, abs=1e-5)
    assert model.threshold == 0.35
    assert model.explain("여자 배구", samples=1).method == "soc"


@pytest.mark.parametrize("folder", PREDICTED)
def test_outputs_levels_lists_corrections_and_exports_give_what_they_gave(folder):
    expected = PREDICTED[folder]
    for row, then in zip(ohae.load(RELEASES / folder).predict(expected), expected.values(), strict=True):
        assert row.scores == pytest.approx(then["scores"], abs=1e-5)
        # Since 0.3, `hate` brings its parent, and a model with one level asks for review of what it flags.
        flags = ["hate", "toxic"] if "hate" in then["flags"] else then["flags"]
        action = then["action"] or ("review" if flags else "keep")
        assert (row.flags, row.action, row.decided_by) == (flags, action, then["decided_by"])


def test_a_policy_acts_as_it_did():
    model = ohae.load(RELEASES / "0.3/corrected", policy=RELEASES / "0.3/policy.toml", surface="chat")
    found = [(row.flags, row.action) for row in model.predict(["각오해", "모자 쿠폰", "대 출 문 의"])]
    assert found == [(["toxic", "threat"], "review"), (["spam"], "hide"), (["scam"], "hide")]


def test_the_parameters_pass_the_checks(stored, tmp_path, monkeypatch):
    shutil.copy(stored / "params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    check_trials(checked_parameters())
    assert params.TRIALS.read().left_out.domains == ("petition", "news", "conversation")


def test_the_verdicts_are_all_read(stored):
    expected = [Verdict("harmless", "model"), Verdict("hateful", "person"), Verdict("broken", "model")]
    assert read_verdicts(stored / "verdicts.tsv") == {f"{n:016}": verdict for n, verdict in enumerate(expected, 1)}


def test_a_scraped_page_is_not_downloaded_again(stored):
    page = PageStore(stored / "raw").get("https://news.example/1")
    assert (page.status, page.body.decode("euc-kr")) == (200, "<p>비가 온다.</p>")
