import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ohae.text.phrases import Pattern, Phrases


def blocked(lists, text):
    return [text[slice(*match.span)] for match in lists.find(text) if match.flag]


@pytest.mark.parametrize(
    ("phrase", "before", "typed", "after"),
    [
        ("대출 문의", "", "대 출 문 의", "는 여기로"),
        ("대출 문의", "급전", "대출문의", "주세요"),
        ("대출 문의", "★", "대.출★문🔥의", "★"),
        ("대출 문의", "", "대출\n\n     문의", ""),
        ("대출 문의", "😡 ", unicodedata.normalize("NFD", "대출 문의"), "!"),
        ("대출 문의", "", "eocnf ansdml", ""),
        ("대출 문의", "<p>", "대출&nbsp;<b>문의", "</b></p>"),
        ("open.kakao.com", '<a href="https://', "open.kakao.com", '/o/x">여기</a>'),
        ("spam", "no ", "ｓｐａｍ", ""),
        ("spam", "", "S.P.A.M", "!"),
        ("spam", "", "spám", "mer"),
        ("spam", "", "ѕраm", "이다"),
        ("시발", "아", "시발", " 진짜"),
        ("시발", "", "시발", "놈이"),
        ("시발", "야이", "시발", "놈아"),
        ("시발", "", "시1발", "ㅋㅋ"),
        ("시발", "야 ", "시 발", "놈아"),
        ("시발", "", "ㅅㅣㅂㅏㄹ", ""),
        ("시발", "", "시바ㄹ", ""),
        ("시발", "", "시\u200b발", ""),
        ("시발", "", "시\u3164발", ""),
        ("ㅂㅅ", "너 ", "ㅄ", "이냐"),
        ("19금", "", "１９ 금", " 영상"),
        ("010-1234-5678", "", "010 1234 5678", "로"),
        ("c++", "", "C++", "은"),
        ("🖕", "안녕", "🖕", ""),
    ],
)
def test_a_phrase_is_found_as_it_was_typed(phrase, before, typed, after):
    assert blocked(Phrases(block=(phrase,)), before + typed + after) == [typed]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("시발", "카드 다시발급 받았어요"),
        ("시발", "다시 발을 씻었다"),
        ("시발", "3시 발 기차"),
        ("시발", "시바라기"),
        ("씨발", "김 씨 발표 잘 들었어요"),
        ("씨발", "김 씨 발이 크다"),
        ("씨발", "오늘 날씨... 발이 시려요"),
        ("ㅂㅅ", "밥사 줄게 돈은 없다"),
        ("spam", "this pamphlet"),
        ("ass", "assume a class"),
        ("18", "2018년에 1800원"),
        ("19금", "9금 금요일"),
        ("c++", "vitamin c"),
        ("대출 문의", "대출 123456 문의"),
        ("새", "to go"),
    ],
)
def test_a_phrase_is_not_found_by_accident(phrase, text):
    assert Phrases(block=(phrase,)).find(text) == []


def test_an_allowed_entry_excuses_only_what_it_covers_and_not_through_a_disguise():
    lists = Phrases(allow=("시발점", Pattern(r"\d+시발")), block=("시발",))
    assert blocked(lists, "9시발 기차, １４시발 버스의 시발점") == []
    assert blocked(lists, "9시발 기차 놓침 시발") == blocked(lists, "시발 점심") == ["시발"]


def test_each_match_has_its_own_lists_flag():
    lists = Phrases(block=("광고",), block_as={"phone": (Pattern(r"01\d-\d{4}-\d{4}"),), "spam": ("광고 문의",)})
    found = lists.find("\u200b광고 문의 ０１０-1234-5678")
    assert [match[:2] for match in found] == [((1, 3), "blocked"), ((1, 6), "spam"), ((7, 20), "phone")]


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert Phrases(block=(Pattern(r"(a+)+b"),)).find("a" * 50_000) == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["시", "발", " ", "\u200b", "\ud800", "ß", "㈜", "\u1100"]) | st.characters()).map("".join)
)
def test_any_text_is_searched_and_hides_no_phrase(text):
    lists = Phrases(block=("시발", text, Pattern("시.?발")))
    assert all(0 <= start < end <= len(text) for (start, end), *_ in lists.find(text))
    assert "시발" in blocked(lists, f"{text}\n시발")


def test_in_a_batch_each_match_keeps_to_its_own_text():
    lists = Phrases(block=("대출 문의", "19금", "🖕", "漢字", Pattern("^gm")))
    texts = [
        "",
        "대출",
        "문의",
        "GM 왔다\n19금",
        "나는 gm 👍",
        "\ud800 <b>대출</b>문의",
        "🖕",
        "漢字",
        "漢" + chr(ord("字") + 128),
        "19",
        "금",
    ]
    found = [[text[slice(*m.span)] for m in each] for text, each in zip(texts, lists.find_in_each(texts), strict=True)]
    assert found == [[], [], [], ["GM", "19금"], [], ["대출</b>문의"], ["🖕"], ["漢字"], [], [], []]
    assert lists.find_in_each([]) == []
