import json
import unicodedata
from itertools import pairwise
from pathlib import Path

import pytest

from ohae.errors import OhaeError
from ohae.explain.hierarchy import explain
from ohae.explain.sampler import SAMPLER_FOLDER
from ohae.explain.settings import MAX_CHARACTERS
from ohae.models.detector import open_detector
from support.toys import WordModel, add_sampler

LINES = (Path(__file__).parents[1] / "cases/texts.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["case"]: case["text"] for case in map(json.loads, LINES) if case["text"].strip()}
TEXT = "우리 동네 외국인 친구가 왔다"


def readable(explanation):
    return [[(explanation.text[p.start : p.end], p.importance) for p in level] for level in explanation.levels]


def tokens(model, text):
    return [token for token, _ in readable(explain(model.detector(), text))[0]]


def test_phrases_grow_from_the_strongest_token_and_merge():
    explanation = explain(WordModel({"a": 1, "b": 5, "c": -2, "e": -4}).detector(), "a b c d e")
    assert readable(explanation) == [
        [("a", 1), ("b", 5), ("c", -2), ("d", 0), ("e", -4)],
        [("b c", 3), ("e", -4)],
        [("a b c", 4), ("e", -4)],
        [("a b c d e", 0)],
    ]
    assert (explanation.score, explanation.method) == (0.5, "occlusion")


def test_a_neighbour_is_ranked_by_what_it_adds_to_the_phrase():
    # Alone, c matters more than a, but only through b: once b is hidden it adds nothing.
    levels = readable(explain(WordModel({"a": 1, "b": 5}, {("b", "c"): 3}).detector(), "a b c"))
    assert levels == [[("a", 1), ("b", 8), ("c", 3)], [("a b", 9)], [("a b c", 9)]]


def test_one_token_is_one_level():
    assert readable(explain(WordModel({"바보": 2}).detector(), "바보")) == [[("바보", 2)]]


def test_tokens_are_the_models_own():
    model = WordModel({"외국인": 2, "은": 1, "ㅋ": 1}, token="외국인|.")
    assert tokens(model, "외국인은 ㅋㅋ 외국인들") == ["외국인", "은", "ㅋ", "ㅋ", "외국인", "들"]


def test_a_word_start_marker_on_the_first_character_does_not_split_its_word():
    class Marked(WordModel):
        def _margin(self, text, hidden):
            return super()._margin(text, hidden) + 0.5 * all(start > 0 for start, _ in hidden)

    assert tokens(Marked({"외국인": 2, "은": 1}, token="외국인|."), "외국인은") == ["외국인", "은"]


@pytest.mark.parametrize(
    "characters", [[unicodedata.normalize("NFD", s) for s in "한글"], ["👨\u200d👩\u200d👧", "👍🏽"], ["🇰🇷", "❤\ufe0f"]]
)
def test_a_model_of_smaller_pieces_splits_no_character(characters):
    text = "".join(characters)
    assert tokens(WordModel({piece: at for at, piece in enumerate(text, start=1)}, token="."), text) == characters


@pytest.mark.parametrize("case", CASES)
def test_levels_are_ordered_slices_that_end_in_the_whole_text(encoder, case):
    text = CASES[case]
    levels = explain(open_detector(encoder), text, samples=1).levels
    assert [(p.start, p.end) for p in levels[-1]] == [(0, len(text))]
    assert all(left.start < left.end <= right.start for level in levels for left, right in pairwise(level))
    shown = "".join(text[p.start : p.end] for p in levels[0])
    assert [c for c in shown if c.isprintable()] == [c for c in text if c.isprintable() and c != " "]


def test_decomposed_hangul_is_explained_like_composed(encoder):
    detector = open_detector(encoder)
    composed, decomposed = (readable(explain(detector, unicodedata.normalize(f, TEXT))) for f in ("NFC", "NFD"))
    for ours, theirs in zip(composed, decomposed, strict=True):
        assert [text for text, _ in ours] == [unicodedata.normalize("NFC", text) for text, _ in theirs]
        assert [value for _, value in ours] == pytest.approx([value for _, value in theirs], abs=1e-5)


def test_the_seed_decides_the_result(encoder):
    detector = open_detector(encoder)
    first = explain(detector, TEXT, seed=1)
    assert first.method == "soc"
    assert first == explain(detector, TEXT, seed=1)
    assert first.levels != explain(detector, TEXT, seed=2).levels


def test_contexts_take_away_what_a_word_owes_to_its_neighbour(tmp_path):
    detector = WordModel({}, {("바보", "같다"): 8}).detector(add_sampler(tmp_path) / SAMPLER_FOLDER)
    plain, sampled = (explain(detector, "바보 같다", neighbours=n, samples=3) for n in (0, 5))
    assert (plain.method, readable(plain)[0][0]) == ("occlusion", ("바보", 8))
    # The sampler cannot write 같다, so only the sentence itself, one of four contexts, has the pair.
    assert (sampled.method, readable(sampled)[0][0]) == ("soc", ("바보", 2))


def test_a_long_text_takes_few_calls():
    # It is not flagged, so there are no spans to find: the hierarchy takes 13 calls, and the verdict and the score two.
    model = WordModel({str(number): -number for number in range(100)})
    explain(model.detector(), " ".join(model.weights))
    assert len(model.calls) <= 15


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        (" \u200b", {}, "empty"),
        ("가" * (MAX_CHARACTERS + 1), {}, f"at most {MAX_CHARACTERS}"),
        ("가", {"samples": -1}, "negative"),
        ("가", {"seed": 2**64}, "seed can be at most"),
        ("가", {"samples": 10**10}, "samples can be at most 1,000"),
        ("가", {"neighbours": 1.5}, "whole number"),
        (None, {}, "one string, not NoneType"),
    ],
    ids=["empty", "blank", "long", "negative", "huge seed", "huge samples", "fraction", "none"],
)
def test_mistakes_are_refused_before_any_scoring(text, options, message):
    model = WordModel({})
    with pytest.raises(OhaeError, match=message):
        explain(model.detector(), text, **options)
    assert not model.calls


@pytest.mark.parametrize("name", ["sampler.json", "sampler.safetensors"])
def test_a_damaged_sampler_is_named(tmp_path, name):
    folder = add_sampler(tmp_path) / SAMPLER_FOLDER
    (folder / name).write_bytes(b"{")
    with pytest.raises(OhaeError, match=r"context sampler in .* is damaged"):
        explain(WordModel({}).detector(folder), TEXT)
