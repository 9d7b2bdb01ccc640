import subprocess
import sys
import tracemalloc
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from ohae.errors import OhaeError
from ohae.models.hashed.features import PER_POSITION, Features
from ohae.models.hashed.network import LARGEST_ACTIVATION, UNIT, Layer
from ohae.models.hashed.scorer import LINEAR_GAIN, WINDOW, HashedScorer, Reading, Shape, windows_of
from ohae.models.hashed.spelling import respell
from ohae.models.loading import load_scorer
from ohae.models.saved import read_manifest
from ohae.outputs import MEANINGS, parents_among
from support.hashed import random_hashed

TEXTS = [
    "",
    " ",
    "?!",
    "가",
    "오늘 날씨가 참 좋네요 ㅋㅋ",
    "Hello, 세상 123 🙂",
    "\0줄\n바꿈\ud800",
    "긴 글입니다. " * 200,
]


@pytest.fixture(scope="module")
def model():
    return random_hashed()


def margins(model, texts, occluded=None):
    return model.margins(texts, occluded)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ㅁㅓㅇㅊㅓㅇㅇㅣ", "멍청이"),
        ("머ㅇ청이", "멍청이"),
        ("ㅇㅓㅄㄷㅏ ㅅㅣㅀㅇㅓ ㅁㅏㄶㅇㅣ", "없다 싫어 많이"),
        (unicodedata.normalize("NFD", "멍청이"), "멍청이"),
        ("멍\u200b청이", "멍청이"),
        (" ＨＥＬＬＯ \n\t World ", "hello world"),
    ],
)
def test_spellings_of_one_word_become_one(typed, meant):
    assert respell(typed) == meant


@pytest.mark.parametrize("text", ["좋아ㅋ", "좋아ㅎㅎ", "아ㅅㅂ", "너ㅄ"])
def test_laughter_and_abbreviations_do_not_close_a_syllable(text):
    assert respell(text) == unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize("disguised", ["멍1청이", "멍 청이", "멍.*청이", "멍🙂청이"])
def test_a_mark_inside_a_word_changes_only_the_three_features_of_that_gap(disguised):
    plain, changed = Features.of(["너 멍청이"]).hashes, Features.of([f"너 {disguised}"]).hashes
    assert (plain != changed).sum(axis=0).tolist() == [0, 0, 3, 0, 0]


def test_the_hashes_are_those_that_saved_models_were_trained_on():
    features = Features.of([respell("쌰 값, A1 ㅋ"), ""])
    assert features.lengths.tolist() == [5, 1]
    assert [int(features.rows(172_000).sum()), int(features.buckets(2**19).sum())] == [6196512, 15321925]


def test_a_score_is_the_same_to_the_last_bit_in_any_batch(model):
    rng = np.random.default_rng(0)
    texts = TEXTS + ["".join(rng.choice(list("가나닭 ㅋa1.🙂"), size)) for size in rng.integers(0, 60, 150)]
    together = margins(model, texts)
    assert np.array_equal(together, np.vstack([margins(model, [text]) for text in texts]))
    assert len(np.unique(together[:, 0])) > 130


def test_no_sum_of_a_layer_can_leave_the_exact_range_of_a_float():
    weights = np.random.default_rng(0).standard_normal((192, 500), np.float32)
    layer = Layer.rounded(weights, np.zeros(500, np.float32))
    assert np.abs(layer.weights).sum(axis=0).max() * LARGEST_ACTIVATION < 2**24
    assert np.array_equal(layer.weights, layer.weights.round())
    assert layer.weights * layer.scales == pytest.approx(weights, abs=0.015)


def test_no_texts_give_no_rows(model):
    assert model.margins([]).shape == (0, len(model.outputs))


def test_occluding_a_word_is_leaving_it_out(model):
    hidden = margins(model, ["너는 바보 같다"] * 2, [[(3, 5)], []])
    assert np.array_equal(hidden, margins(model, ["너는 같다", "너는 바보 같다"]))
    assert (hidden[0] != hidden[1]).all()


def test_a_long_text_scores_as_its_worst_window_and_no_phrase_falls_between_windows(model):
    text = "".join(chr(ord("가") + index) for index in range(1500))
    windows = windows_of(text)
    assert {len(window) for window in windows} == {WINDOW}
    assert all(any(text[start : start + 60] in window for window in windows) for start in range(1500))
    assert np.array_equal(margins(model, [text])[0], margins(model, windows).max(axis=0))


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("비가 온다. 우산 있어? 없어", ["비가 온다.", "우산 있어?", "없어"]),
        ("잘 봤어요 고맙습니다 또 올게ㅋㅋ 안녕\n\n끝", ["잘 봤어요", "고맙습니다", "또 올게ㅋㅋ", "안녕", "끝"]),
        ("바다 보다 3.5배 넓은 곳", []),
        ("", []),
    ],
)
def test_by_sentence_a_text_scores_as_the_worst_of_itself_and_its_sentences(model, text, sentences):
    by_sentence = replace(model, reading=Reading(by_sentence=True))
    assert by_sentence.reading.windows(text) == list(map(respell, [text, *sentences]))
    assert np.array_equal(margins(by_sentence, [text])[0], margins(model, [text, *sentences]).max(axis=0))


def test_a_conditional_answer_is_multiplied_by_its_conditions_also_after_saving(tmp_path):
    plain = random_hashed(["hate", "toxic", "profanity", "age"])
    replace(plain, reading=Reading(given=parents_among(["hate", "toxic", "profanity", "age"]))).save(tmp_path)
    hate, toxic, profanity, age = expit(margins(plain, TEXTS[:6])).T
    expected = np.column_stack([toxic * hate, toxic, profanity, toxic * hate * age])
    assert expit(margins(load_scorer(tmp_path), TEXTS[:6])) == pytest.approx(expected)

    (tmp_path / "reading.json").unlink()
    with pytest.raises(OhaeError, match=r"reading\.json is missing or damaged"):
        load_scorer(tmp_path)


@pytest.mark.parametrize("given", [{"age": "hate", "hate": "toxic"}, {"hate": "hate"}])
def test_a_condition_that_is_not_yet_known_is_refused(given):
    with pytest.raises(ValueError, match="list an output before"):
        Reading(given=given)


def test_a_long_text_needs_little_memory(model):
    text = "가나다라마바사아자차카타파하" * 10_000
    tracemalloc.start()
    model.margins([text])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6  # All at once, the hashes' terms alone would take 40 MB.


def test_the_default_shape_is_saved_in_under_11_mb_and_reopens_the_same(tmp_path):
    model = random_hashed(list(MEANINGS)[:10], shape=Shape())
    model.save(tmp_path)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 11e6
    reopened = HashedScorer.load(tmp_path, read_manifest(tmp_path))
    assert np.array_equal(margins(reopened, TEXTS), margins(model, TEXTS))


def test_it_imports_nothing_that_the_slim_package_lacks():
    program = "import sys, ohae.models.hashed.scorer, ohae.models.passages.scorer; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "scipy", "sklearn", "konlpy"} & set(imported.split())


def test_a_wide_table_adds_to_the_first_outputs_and_is_saved(model, tmp_path):
    wide = np.full((30_000, 1), 2, np.int8)
    replace(model, network=replace(model.network, wide=wide)).save(tmp_path)
    texts = ["가", "오늘 날씨가 참 좋네요"]
    added = margins(load_scorer(tmp_path), texts) - margins(model, texts)
    positions = Features.of(texts).lengths
    assert added[:, 0] == pytest.approx(2 * PER_POSITION * np.sqrt(positions) * LINEAR_GAIN / UNIT)
    assert not added[:, 1:].any()
