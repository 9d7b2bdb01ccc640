"""The sentences, names and addresses here are model-written."""

import pytest

from ohae.text.cleaning import clean

PROSE = "마을 도서관이 다음 달에 문을 연다."


@pytest.mark.parametrize(
    "before",
    [
        "(가람=누리뉴스) 김하늘 기자 = ",
        "(가람=누리뉴스) 김하늘 박바다 기자 = ",
        "(가람=뉴스1) 김하늘 기자,박바다 기자 = ",
        "【가람=누리통신】김하늘 특파원 = ",
        "(가람=누리뉴스) ",
        "[누리일보 김하늘 기자] ",
        "[누리경제=*** 기자]",
        "김하늘 기자 = ",
        "【2020년 3월 2일】\n",
        "주민들이 책을 고르고 있다.(사진=가람시)\n",
        "주민들이 책을 고르고 있다. /사진=가람시\n",
        "[누리뉴스 자료사진] ",
    ],
)
def test_what_precedes_the_prose_goes(before):
    assert clean(before + PROSE) == PROSE


@pytest.mark.parametrize(
    "after",
    [
        " 김하늘기자 sky@example.com",
        " 김하늘 기자 (sky@example.com)",
        " 김하늘 기자",
        "\n누리일보 김하늘 선임기자",
        "\n가람=김하늘 특파원 sky@example.com",
        "\nNRB 뉴스 김하늘입니다.",
        "\n출처 : 누리일보",
        " (출처: https://example.com/a?b=1)",
        "\n<저작권자 ⓒ 누리일보, 무단 전재 및 재배포 금지>",
        " ※ 저작권자 ⓒ 누리일보. 무단 전재-재배포 금지",
        "\nCopyright 2020 Nuri. All rights reserved.",
        "\n▶ 누리일보 구독하기",
        " LISBON, Portugal (CNN) / 김하늘(JOINS)",
        " [본 게시물은 규정에 따라 관리자에 의해 수정되었습니다]",
        " (본문 일부는 관리자에 의해 '숨김' 처리 되었습니다.)",
        " 010-0000-0000",
        " 010-****-****",
        " 01000000000",
        " (02) 000-0000",
        " +82-10-0000-0000",
        " 1588-0000",
        " *****@example.com",
        " www.example.com/a",
    ],
)
def test_what_follows_the_prose_goes(after):
    assert clean(PROSE + after) == PROSE


@pytest.mark.parametrize(
    "text",
    [
        "김하늘 기자는 어제 도서관을 찾았다.",
        "한 기자가 사진을 찍어도 되느냐고 물었다.",
        "내 꿈은 신문기자",
        "신문기자",
        "오늘은 꼭 이기자",
        "우리 사진 찍자",
        "사진 출처가 어디인지 궁금해요.",
        "기사를 무단 전재하는 일은 법으로 금지되어 있다.",
        "저작권자의 허락을 먼저 받아야 합니다.",
        "그 방은 관리자에 의해 매일 잠긴다.",
        "전쟁(1592-1598)은 길었고 예산은 1,000-2,000원 늘었다.",
        "접수는 2020-03-02 10:00부터 2020.03.05까지다.",
        "환율(1달러=1100원)이 올랐다.",
        "케이블 방송(CNN)은 이를 전했다.",
        "ⓐ와 ⓑ와 ⓒ 가운데 하나를 고르세요.",
        "  띄어쓰기가   그대로다 \n\n둘째 문단이다. @@@ ",
        "",
    ],
)
def test_ordinary_text_is_untouched(text):
    assert clean(text) == text


def test_a_document_on_one_line_loses_only_the_credit():
    half = " ".join([PROSE] * 10)
    assert clean(f"{half} (사진=가람시) {half}") == f"{half} {half}"


def test_an_address_does_not_take_the_korean_that_touches_it():
    assert clean("자료는 https://example.com/a에서 봅니다.") == "자료는 에서 봅니다."


@pytest.mark.parametrize("unit", ["a", "(", "[가", "0", "*", "가 ", "a@", "A", "ⓒ", "(가=가)", "김하늘 기자 "])
def test_a_long_repetitive_line_survives(unit):
    text = unit * (50_000 // len(unit))
    assert clean(text) == text
