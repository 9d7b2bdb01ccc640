import math
from collections import Counter

import pytest

from ohae.corpora.keywords import PmiSettings, computed_keywords, rank_by_pmi, thesis_overlap
from ohae.corpora.records import Record
from ohae.corpora.sets.augmentation import choose_sentences, hate_excess
from ohae.text.keywords import KeywordMatcher

MATCHER = KeywordMatcher(["여자", "노인"], {})


def labelled(hate, other):
    return [Record("s", "d", t).labelled(hate=label) for label, ts in ((True, hate), (False, other)) for t in ts]


def test_pmi_by_hand():
    # With 1 added, hate has 여자 4, 놈 2, 영화 1 and the other class 2, 1, 3: 13 in all.
    ranking = rank_by_pmi(labelled(["여자 여자", "여자 놈"], ["영화 여자", "영화"]), smoothing=1)
    expected = {"여자": 4 * 13 / (6 * 7), "놈": 2 * 13 / (3 * 7), "영화": 1 * 13 / (4 * 7)}
    assert dict(ranking["hate"]) == pytest.approx({word: math.log(ratio) for word, ratio in expected.items()})
    assert ranking["not_hate"][0][0] == "영화"
    settings = PmiSettings(use="computed", smoothing=1, top=2, derogatory=["놈"])
    assert computed_keywords(ranking, settings) == ["여자"]
    assert thesis_overlap(ranking, settings) == {"pmi_keywords": 1, "hate_top_ten": 1, "not_hate_top_ten": 0}


def test_augmentation_evens_out_the_keyword_that_leans_most_and_stops_when_the_pool_is_spent():
    excess = hate_excess(labelled(["여자 하나"] * 5 + ["노인 하나"] * 2, ["노인 둘"]), MATCHER)
    assert excess == {"여자": 5, "노인": 1}
    pool = [Record("pool", "d", f"{word} {i}명") for word in ("여자", "노인", "영화") for i in range(6)]
    six, everything = (choose_sentences(pool * 2, excess, MATCHER, amount, 0) for amount in (6, 100))
    assert Counter(record.text[:2] for record in six) == {"여자": 5, "노인": 1}
    assert (len(everything), everything[:6]) == (12, six)
    assert {label for record in everything for label in record.labels.values()} == {False}
