"""What a site's sheets do to the model that ships. Nothing here hangs on its exact scores."""

from pathlib import Path
from statistics import fmean

import pytest

import ohae
from ohae.corpora import written
from ohae.corpora.cases import behaviour_cases
from ohae.corpora.tsv import packaged_rows
from ohae.models.corrected import CorrectedScorer
from ohae.models.detector import open_detector
from ohae.moderate import reference
from ohae.outputs import TARGETS
from ohae.text.normalise import fingerprint

pytestmark = pytest.mark.usefixtures("real_model")

REFERENCE = list(packaged_rows(Path(reference.__file__).with_suffix(".tsv")))
EVERYDAY = [row["text"] for row in REFERENCE if row["label"] == "00"]
ATTACKS = [row["text"] for row in REFERENCE if row["label"][0] >= "7"]


def cases(expected):
    every = behaviour_cases("valid") + behaviour_cases("test")
    return [row.text for row in every if row.tag("expected") == expected]


def share(model, texts, flag):
    return fmean(flag in each.flags for each in model.predict(texts))


def taught(texts, verdict, **options):
    return ohae.train(texts, [verdict] * len(texts), hold_out=0, **options)


def test_no_reference_text_is_trained_on():
    trained_on = {fingerprint(row.text) for row in written.sentences()}
    assert not [row["text"] for row in REFERENCE if fingerprint(row["text"]) in trained_on]


def test_corrections_that_have_learned_nothing_change_no_score():
    start = open_detector().scorer
    for texts in ([], ["", "<b></b>", *ATTACKS[:50], "\n".join(EVERYDAY + ATTACKS)]):
        assert CorrectedScorer.of(start).margins(texts) == pytest.approx(start.margins(texts))


def test_a_removal_log_is_learned_and_everyday_text_is_left_alone():
    removed = cases("hate")
    model = taught(removed, "hate")
    assert share(model, removed, "hate") == 1
    assert share(model, EVERYDAY, "hate") <= share(ohae.load(), EVERYDAY, "hate") + 0.01


def test_overturned_false_alarms_lose_every_flag_and_attacks_are_still_caught():
    worst = sorted(ohae.load().predict(cases("harmless")), key=lambda each: -max(each.scores.values()))[:200]
    model = taught([each.text for each in worst], "정상")
    assert any(each.flags for each in worst)
    assert {(*each.flags, each.action) for each in model.predict([each.text for each in worst])} == {("keep",)}
    assert all(share(model, ATTACKS, flag) >= share(ohae.load(), ATTACKS, flag) - 0.05 for flag in ("hate", "toxic"))


def test_a_sheet_of_mistakes_alone_does_not_turn_the_model_round():
    texts = [*cases("hate")[:150], *cases("harmless")[:150]]
    model = ohae.train(texts, [int("hate" not in each.flags) for each in ohae.load().predict(texts)], hold_out=0)
    assert share(model, ATTACKS, "hate") >= share(ohae.load(), ATTACKS, "hate") - 0.1
    assert share(model, EVERYDAY, "hate") <= share(ohae.load(), EVERYDAY, "hate") + 0.02


def test_not_hate_clears_the_targets_too_and_the_count_is_of_flags():
    sheet = Path(__file__).parents[1] / "cases/files/false_alarms.csv"
    texts = [row.split(",")[0] for row in sheet.read_text(encoding="utf-8").splitlines()[1:]]
    model, right = ohae.train(sheet), sum("hate" not in each.flags for each in ohae.load().predict(texts))
    assert not {"hate", *TARGETS} & {flag for each in model.predict(texts) for flag in each.flags}
    assert f"agree with 8 of these rows; before, they agreed with {right}." in model.summary


def test_one_run_teaches_each_row_its_own_outputs():
    verdicts = {
        "내일 옥상에서 보자": "위협",
        "오늘 밤 라면 먹고 갈래": "sexual",
        "이런 십장생": "욕설, 악성",
        "야 이 바보야": "정상",
    }
    model = ohae.train(list(verdicts), list(verdicts.values()))
    threat, sexual, swearing, cleared = (set(each.flags) for each in model.predict(list(verdicts)))
    assert threat >= {"threat", "toxic"} and "sexual" in sexual and swearing >= {"profanity", "toxic"} and not cleared


def test_ten_uses_teach_an_insult_but_neither_their_frames_nor_words_like_it():
    frames = """{}들은 여기서 나가라|또 {} 하나 나왔네|역시 {} 수준|{}이 뭘 안다고|동네에 {} 많아서 싫다|딱 봐도 {}이네
{}은 답이 없다|요즘 {}들 왜 이러냐|너도 {}이지?|{} 말이 많네|이래서 {}은 안 뽑는다|{}들 몰려왔구나|{} 티 내지 마라
옆집에 {} 이사 왔다|전형적인 {} 마인드|{}이랑은 말 섞지 마세요""".replace("\n", "|").split("|")
    uses = [frame.format("꿀렁족") for frame in frames]
    model = taught(uses[:10], "혐오")
    assert share(ohae.load(), uses[10:], "hate") <= 0.5 and share(model, uses[10:], "hate") >= 0.8
    near = ["꿀떡 사러 갔어요", "가족이 뭘 안다고", "딱 봐도 족발이네", "배가 출렁인다", "동네에 손님 많아서 좋다"]
    assert [each.flags for each in model.predict(near)] == [each.flags for each in ohae.load().predict(near)]


def test_a_site_that_draws_a_wider_line_is_followed_on_other_sentences():
    """It counts every insult as hate. The insults that it teaches are not those that it is tested on."""
    texts = {"hate": cases("hate") + cases("toxic"), "harmless": cases("harmless")}
    model = ohae.train([*texts["hate"], *texts["harmless"]], [k for k, its in texts.items() for _ in its], hold_out=0)
    insults = [row["text"] for row in REFERENCE if row["label"] in ("70", "80", "80p", "70p")]
    assert share(model, insults, "hate") >= share(ohae.load(), insults, "hate") + 0.2
    assert share(model, EVERYDAY, "hate") <= 0.1
