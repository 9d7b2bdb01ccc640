import random
import unicodedata
from dataclasses import replace

import pytest

import ohae
from ohae.moderate.prediction import predict
from ohae.moderate.spans.flagged import with_spans
from ohae.text.phrases import Phrases
from support.toys import WordModel, harmless_comments

THRESHOLD = 0.9  # A margin of 2.2.


def found(detector, text):
    [row] = with_spans(detector, predict(detector, [text]), mask=True)
    return [text[span.start : span.end] for span in row.spans], row.masked


def by_weights(weights, pairs=None):
    return WordModel(weights, pairs, token=r"\w+").detector().at(THRESHOLD)


def test_only_as_many_words_are_hidden_as_clear_the_flag():
    detector = by_weights({"멍청한": 3, "바보": 4, "정말": 1, "너는": 0.5})
    assert found(detector, "너는 정말 바보") == (["바보"], "너는 정말 **")
    assert found(detector, "멍청한 너는 정말 바보") == (["멍청한", "바보"], "*** 너는 정말 **")
    assert found(detector, "정말 멍청한 바보") == (["멍청한 바보"], "정말 *** **")
    assert found(detector, "너는 정말") == ([], "너는 정말")


@pytest.mark.parametrize("name", ["여자는", "무슬림들은", "전라도 사람들은", "외국인 노동자가", "한국인이"])
def test_a_groups_plain_name_is_never_the_only_span(name):
    first = name.split()[0]
    detector = by_weights({first: 2}, {(first, "꺼져라"): 3})
    assert found(detector, f"{name} 당장 꺼져라")[0] == ["꺼져라"]
    assert found(by_weights({first: 5}), name)[0] == []


@pytest.mark.parametrize("slur", ["김치녀는", "한녀들", "중국놈"])
def test_a_slur_may_be_the_only_span(slur):
    assert found(by_weights({slur: 5, "왔다": 0.1}), f"{slur} 또 왔다")[0] == [slur]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("*진짜* 바보야😡\n그만", "*진짜* ***😡\n그만"),
        ("너는 바.보 같다", "너는 *.* 같다"),
        ("너는 바 보 같다", "너는 * * 같다"),
        ("너는 바\u200b보 같다", "너는 *\u200b* 같다"),
        ("😡 너는 " + unicodedata.normalize("NFD", "바보") + "!", "😡 너는 ****!"),
        ("그만해라..바보야..제발", "그만해라..***..제발"),
    ],
)
def test_spans_are_whole_words_as_typed_and_only_their_letters_change(text, masked):
    [row] = ohae.load().predict(text, mask=True)
    assert row.masked == masked
    assert [span.task for span in row.spans] == ["toxic"]
    assert ohae.load().predict(row.masked)[0].flags == []


def test_asterisks_that_the_model_dislikes_are_made_up_for():
    detector = WordModel({"바보": 5, "정말": 1, "**": 1.5, "진짜로": 1.1}).detector().at(THRESHOLD)
    assert found(detector, "진짜로 너 바보") == (["진짜로", "바보"], "*** 너 **")


def test_a_word_filter_loses_each_of_its_words_and_no_other():
    model = ohae.load(lambda texts: [float("바보" in text or "꺼져" in text) for text in texts])
    assert model.predict("너는 바보 같으니 당장 여기서 꺼져", mask=True)[0].masked == "너는 ** 같으니 당장 여기서 **"


def test_spans_follow_a_threshold_given_for_the_call():
    model = ohae.load(lambda texts: [0.1 + 0.2 * text.count("흥") for text in texts])
    assert model.predict("흥칫 너는 흥핏", threshold=0.2, mask=True)[0].masked == "** 너는 **"


def test_flagged_rows_share_their_calls_and_the_others_cost_nothing():
    model, draws = WordModel({"바보": 5, "멍청이": 4}), random.Random(0)
    texts = [f"{text} {draws.choice(['바보', '바보 멍청이'])} {text}" for text in harmless_comments(50)]
    detector = model.detector().at(THRESHOLD)
    predictions = predict(detector, texts + harmless_comments(450))
    model.calls.clear()
    rows = with_spans(detector, predictions, mask=True)

    assert len(model.calls) < 10 and sum(map(len, model.calls)) < 30 * len(texts)
    assert [row.masked for row in rows] == [row.text.replace("바보", "**").replace("멍청이", "***") for row in rows]


def test_a_long_text_costs_little_more_than_its_own_length():
    model, filler = WordModel({"바보": 5}), " ".join(harmless_comments(1000))
    text = f"{filler} 바보 {filler} 바보"
    assert found(model.detector().at(THRESHOLD), text) == (["바보", "바보"], text.replace("바보", "**"))
    assert sum(len(text) for call in model.calls for text, _ in call) < 3 * len(text)


def test_a_long_text_that_no_part_flags_alone_still_has_a_span():
    filler = " ".join(harmless_comments(20))
    assert found(by_weights({"흥": 1.5, "칫": 1}), f"흥 {filler} 칫")[0] == ["흥"]


def test_a_blocked_phrase_is_always_a_span_and_an_allowed_one_never():
    detector = replace(by_weights({"바보": 5, "온달": 5}), lists=Phrases(("바보 온달",), ("광고 문의", "🖕")))
    assert found(detector, "바보 온달 광고 문의는 여기, 바보")[0] == ["광고 문의는", "바보"]
    assert found(detector, "광고 문의 그리고 광고  문의")[1] == "** ** 그리고 **  **"
    assert found(detector, "안녕 🖕") == (["🖕"], "안녕 *")


def test_any_text_gets_ordered_spans_and_a_mask_of_its_length():
    draws, pieces = (
        random.Random(0),
        ["바보", "꺼져", "여자는", " ", " ", "\n", "*", "😡", "\u200b", "\ud800", "\0", "ㅋ", "e\u0301", "_"],
    )
    texts = ["".join(draws.choices(pieces, k=draws.choice([1, 5, 20, 150]))) for _ in range(120)]
    for row in ohae.load().predict(texts, mask=True):
        edges = [edge for span in row.spans for edge in (span.start, span.end)]
        inside = {at for span in row.spans for at in range(span.start, span.end)}
        assert edges == sorted(edges) and all(span.task in row.flags for span in row.spans)
        assert all(
            a == b or (at in inside and b == "*") for at, (a, b) in enumerate(zip(row.text, row.masked, strict=True))
        )
