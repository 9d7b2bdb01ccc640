"""A short note in Korean for a writer who appeals. It leaves the site, so it names no path and holds no logits."""

from ohae.explain.drawing.layout import printable
from ohae.moderate.decision import Finding, Verdict
from ohae.moderate.prediction import ALLOW, BLOCK

_OUTPUTS = {
    "hate": "혐오 표현",
    "toxic": "모욕·비방",
    "profanity": "욕설",
    "gender": "성별·성적 지향 혐오",
    "age": "연령 혐오",
    "origin": "출신 지역·국적 혐오",
    "race": "인종 혐오",
    "religion": "종교 혐오",
    "politics": "정치 성향 혐오",
    "appearance": "외모 혐오",
}
_LISTS = {
    BLOCK: "이 글에는 운영자가 정한 금지 표현이 들어 있습니다.",
    ALLOW: "운영자가 정한 허용 표현은 판정에서 제외했습니다.",
}
_CAUTION = "이 결과는 자동 분류 모델이 낸 것이며, 틀릴 수 있습니다."
_FEWEST_DECIMALS, _MOST_DECIMALS = 2, 12


def appeal_note(text: str, verdict: Verdict) -> str:
    """Plain text, a fact to a line. The comment stays on one line, so that it cannot pass for a line of the note."""
    flagged = [_name(finding) for finding in verdict.findings if finding.flagged]
    lines = [
        f"검토한 글: {_quoted(text)}",
        f"판정: {', '.join(flagged)}에 해당합니다." if flagged else "판정: 문제가 되는 표현에 해당하지 않습니다.",
        *map(_score_line, verdict.findings),
    ]
    if words := list(dict.fromkeys(_quoted(text[start:end]) for start, end in verdict.spans)):
        lines.append(f"근거가 된 표현: {', '.join(words)}")
    elif flagged:
        lines.append("근거가 된 표현: 특정한 단어가 아닌 글 전체")
    if verdict.decided_by:
        lines.append(_LISTS[verdict.decided_by])
    return "\n".join([*lines, f"모델 버전: {verdict.version or '알 수 없음'}", _CAUTION])


def _name(finding: Finding) -> str:
    return _OUTPUTS.get(finding.output, printable(finding.output))


def _quoted(text: str) -> str:
    return f"“{printable(text).strip()}”"


def _score_line(finding: Finding) -> str:
    # Rounding must not make a score that is under the threshold look equal to it.
    decimals = _FEWEST_DECIMALS
    while finding.score < finding.threshold and decimals < _MOST_DECIMALS:
        if round(finding.score, decimals) < round(finding.threshold, decimals):
            break
        decimals += 1
    return f"{_name(finding)} 점수: {finding.score:.{decimals}f} (기준: {finding.threshold:.{decimals}f} 이상)"
