"""The packaged kind of model: how it reads a text, and that fitting and scoring agree."""

import tracemalloc

import numpy as np
import pytest

from ohae.corpora.records import Record
from ohae.models.loading import load_scorer
from ohae.models.passages.reading import windows_of
from ohae.text.markup import without_markup
from ohae.training.passages import fit_passages
from ohae.training.settings import PassageSettings
from ohae.training.targets import Targets

OUTPUTS = ("hate", "toxic", "profanity", "sexual", "threat")
NOUNS = ["사과", "기차", "하늘", "책상", "우산", "모자", "바다", "연필", "구름", "의자"]
INSULT = "뚜뚜빠"


@pytest.fixture(scope="module")
def model():
    pairs = [f"{first} {second}" for first in NOUNS for second in NOUNS]
    rows = [Record("s", text, text).graded("00") for text in pairs]
    rows += [Record("s", text, f"{text} {INSULT}").graded("70") for text in pairs]
    settings = PassageSettings(wide_rows=20_000, rows=5000, dimension=8, channels=8, epochs=8, batch_size=16)
    return fit_passages(rows, OUTPUTS, settings)


def test_it_learns_the_telling_word_and_scores_the_same_after_saving(model, tmp_path):
    model.save(tmp_path)
    texts = [f"{INSULT} 가방", "가방 사과"]
    assert np.array_equal(load_scorer(tmp_path).margins(texts), margins := model.margins(texts))
    assert margins[0, 1] > 0 > margins[1, 1]


def test_an_output_never_scores_above_its_parent(model):
    hate, toxic, *_, threat = model.margins([f"{noun} {INSULT}" for noun in NOUNS] + NOUNS).T
    assert (hate <= toxic).all() and (threat <= toxic).all()


def test_a_score_is_the_same_to_the_last_bit_in_any_batch(model):
    rng = np.random.default_rng(0)
    texts = ["", " ", "?!", "\0줄\n바꿈\ud800", "긴 글입니다. " * 200]
    texts += ["".join(rng.choice(list("사과뚜빠요 ㅋa1.🙂"), size)) for size in rng.integers(0, 200, 150)]
    assert np.array_equal(model.margins(texts), np.vstack([model.margins([text]) for text in texts]))


def test_no_amount_of_harmless_text_dilutes_an_attack(model):
    attack, others = f"사과 {INSULT}.", [f"{first} {second}." for first in NOUNS for second in NOUNS]
    for place in (0, 29, 31, 100):
        alone, inside = model.margins([attack, " ".join([*others[:place], attack, *others[place:]])])
        assert (inside >= alone).all()


@pytest.mark.parametrize(
    "dressed",
    [
        "너 진짜 한심하다 https://example.com/a?b=1",
        "youtu.be/x1Y2z 너 진짜 한심하다",
        '<p class="c"><b>너</b> 진짜 한심<i>하다</i></p>',
        "&#45320; &#51652;&#51676; 한심하다",
        "[오후 3:12] 너 진짜 한심하다",
        "너 진짜 한심하다 " * 20,
    ],
)
def test_links_markup_and_repeats_leave_what_is_said(dressed):
    assert [[sentence for sentence in window if sentence] for window in windows_of(dressed)] == [["너 진짜 한심하다"]]


@pytest.mark.parametrize(
    "text", ['<a title="바보">글</a>', "https://example.com/바보", "[바보] [오후 3:12] 안녕", "<바보>"]
)
def test_markup_hides_no_korean(text):
    assert any("바보" in part for part in without_markup(text))


def test_a_long_text_needs_little_memory(model):
    text = "".join(map(chr, np.random.default_rng(0).integers(ord("가"), ord("힣"), 140_000)))
    tracemalloc.start()
    model.margins([text])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 15e6


def test_a_grade_is_a_soft_target_and_peoples_labels_stand_beside_it_with_their_own_weight():
    by_people = Record("beep", "1", "가", {"labels": {"hate": True}, "weight": 2}).graded("40")
    targets = Targets.of([by_people, Record("kote", "2", "나").graded("00")], ["hate", "toxic"], {"beep": 1.5})
    assert targets.values[0, 0, 1] == 0.5 and targets.values[0, 1, 0] == 1
    assert targets.weights.tolist() == [[[2, 2], [3, 0]], [[1, 1], [0, 0]]]
    assert targets.corpora.tolist() == [1, 0]
