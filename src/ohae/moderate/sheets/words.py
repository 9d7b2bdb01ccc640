"""The headings and fixed cells of a moderator's sheet, in English and Korean."""

from ohae.errors import OhaeError
from ohae.outputs import HATE, NOT_HATE

_KOREAN = {
    "verdict": "판정",
    "action": "조치",
    "flags": "해당 항목",
    "phrases": "문제 표현",
    "masked": "가린 글",
    "decided_by": "적용 목록",
    "chosen_as": "선정 방식",
    "score": "점수",
    "comments": "댓글",
    HATE: "혐오",
    NOT_HATE: "정상",
    "toxic": "악성",
    "profanity": "욕설",
    "gender": "성별",
    "age": "연령",
    "origin": "출신",
    "race": "인종",
    "religion": "종교",
    "politics": "정치",
    "appearance": "외모",
    "hide": "숨김",
    "review": "검토",
    "keep": "유지",
    "allow": "허용 목록",
    "block": "차단 목록",
    "random": "무작위",
    "uncertain": "불확실",
}
LANGUAGES = ("en", "ko")


def word(name: str, language: str) -> str:
    """A heading or a fixed cell. An output with no Korean name keeps its own."""
    if language not in LANGUAGES:
        raise OhaeError(f"the language must be en or ko, not {language!r}")
    return _KOREAN.get(name, name) if language == "ko" else name


def spellings(name: str) -> tuple[str, ...]:
    """A heading or a fixed cell in every language."""
    return tuple(word(name, language) for language in LANGUAGES)


def score_heading(output: str, language: str) -> str:
    return ("_" if language == "en" else " ").join(word(name, language) for name in (output, "score"))


VERDICT_COLUMNS = spellings("verdict")
VERDICTS = {spelling: name == HATE for name in (HATE, NOT_HATE) for spelling in spellings(name)}
"""Whether each verdict that the sheet offers means hate."""
