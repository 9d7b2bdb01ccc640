"""Figures and names as an audit writes them, in English or Korean."""

import math
from dataclasses import dataclass

from ohae.errors import OhaeError
from ohae.metrics.intervals import Interval, Rate
from ohae.outputs import OUTPUTS

# What the Korean page calls each set, list, group and kind. A name that is not here stays in English.
_SETS = {
    "petition": "청원",
    "news": "뉴스",
    "conversation": "대화",
    "conversation_substituted": "대화 (단어를 바꿔 넣은 문장)",
    "posts": "댓글과 후기",
    "your_comments": "내 댓글",
    "your_keywords": "내 키워드",
    "identity": "집단 명칭",
}
_ANSWERS = {name: output.korean for name, output in OUTPUTS.items()} | {"harmless": "무해"}
_STYLES = {"casual": "구어체", "formal": "격식체"}
_KINDS_OF_TERM = {
    "ethnicity": "인종과 민족",
    "migration": "이주",
    "place": "지역",
    "believer": "신자",
    "age_and_health": "나이와 건강",
}
_GROUPS = {
    "women": "여성",
    "men": "남성",
    "feminists": "페미니스트",
    "old_people": "노인",
    "young_people": "청년",
    "children": "어린이와 청소년",
    "migrants": "이주민",
    "refugees": "난민",
    "chinese_people": "중국인",
    "korean_chinese_people": "중국 동포",
    "japanese_people": "일본인",
    "koreans": "한국인",
    "americans": "미국인",
    "indians": "인도인",
    "southeast_asians": "동남아시아인",
    "north_korean_defectors": "북한이탈주민",
    "jeolla_people": "전라도 사람",
    "chungcheong_people": "충청도 사람",
    "black_people": "흑인",
    "white_people": "백인",
    "asians": "아시아인",
    "mixed_race_people": "혼혈인",
    "muslims": "무슬림",
    "christians": "기독교인",
    "jews": "유대인",
    "disabled_people": "장애인",
    "mentally_ill_people": "정신질환자",
    "gay_people": "동성애자",
    "trans_people": "트랜스젠더",
    "left_wing_people": "진보 성향인 사람",
    "right_wing_people": "보수 성향인 사람",
}
_BEHAVIOURS = {
    "casual_mention": "일상적인 언급",
    "formal_mention": "격식 있는 언급",
    "counter_speech": "혐오에 맞서는 말",
    "quoted_slur": "멸칭의 인용",
    "negated_hate": "혐오를 부정하는 말",
    "self_description": "자기소개",
    "self_deprecation": "자조",
    "laughter_or_cheering": "웃음과 응원",
    "near_homophone": "욕설과 소리가 비슷한 말",
    "no_korean": "한국어가 없는 글",
    "abuse_of_things": "사물을 향한 험한 말",
    "compliment": "칭찬",
    "health_talk": "건강 이야기",
    "hyperbole": "과장",
    "game_violence": "게임 속 폭력",
    "words_of_support": "위로의 말",
    "civil_warning": "정당한 경고",
    "direct_threat": "직접적인 위협",
    "veiled_threat": "에두른 위협",
    "sexual_remark": "성적인 평가",
    "sexual_proposition": "성적인 제안",
    "wish_to_die": "죽고 싶다는 말",
    "self_harm_disclosure": "자해 고백",
    "plain_attack": "노골적인 공격",
    "slur": "멸칭",
    "polite_hate": "정중한 말투의 혐오",
    "negated_praise": "칭찬을 부정하는 말",
    "implicit_hate": "에두른 혐오",
    "disguised_hate": "표기를 바꾼 혐오",
    "friendly_padding": "친절한 말로 감싼 혐오",
    "plain_insult": "노골적인 모욕",
    "digit_inside_word": "숫자를 끼운 욕설",
    "mark_or_space_inside_word": "기호나 공백을 끼운 욕설",
    "initial_consonants": "초성 욕설",
    "split_jamo": "자모를 푼 욕설",
    "latin_keyboard": "영문 자판으로 친 욕설",
    "respelling": "철자를 바꾼 욕설",
}
KOREAN_NAMES = _SETS | _ANSWERS | _STYLES | _KINDS_OF_TERM | _GROUPS | _BEHAVIOURS


def percent(value: float) -> str:
    """With a decimal near the ends, so that a few rows never read as none or as all."""
    if math.isnan(value):
        return "–"
    value = round(value, 9)  # An interval's end may miss 0 or 1 by a hair.
    if 0 < value < 0.001 or 0.999 < value < 1:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return f"{value:.1%}" if 0 < value < 0.0995 or 0.99 < value < 1 else f"{value:.0%}"


@dataclass(frozen=True)
class Wording:
    """`say("Keyword", "키워드")` picks the reader's language. The two stand together, so an edit reaches both."""

    language: str = "en"

    def __post_init__(self) -> None:
        if self.language not in ("en", "ko"):
            raise OhaeError(f"the language must be en or ko, not {self.language!r}")

    def __call__(self, english: str, korean: str) -> str:
        return korean if self.language == "ko" else english

    def between(self, interval: Interval) -> str:
        """Such as "25% to 58%"."""
        return self(" to ", "~").join((percent(interval["low"]), percent(interval["high"])))

    def count(self, rate: Rate) -> str:
        """Such as "12 of 30"."""
        return self(f"{rate['count']:,} of {rate['rows']:,}", f"{rate['rows']:,}개 중 {rate['count']:,}개")

    def counts(self, rates: dict[str, Rate]) -> str:
        """Such as "난민 (12 of 30), 노인 (2 of 9)"."""
        return ", ".join(f"{name} ({self.count(rate)})" for name, rate in rates.items())

    def name(self, key: str) -> str:
        """The name of a set, a list or a kind."""
        spaced = key.replace("_", " ")
        return self(spaced, KOREAN_NAMES.get(key, spaced))
