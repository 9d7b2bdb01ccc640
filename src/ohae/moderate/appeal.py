"""What was decided about one text and why, and a short note in Korean that says so to a writer who appeals.

The note leaves the site, so it names no path and holds no logits.
"""

from dataclasses import dataclass

from ohae.errors import OhaeError
from ohae.models.detector import Detector
from ohae.models.levels import HIDE, KEEP, REVIEW
from ohae.moderate.lists import settled_by
from ohae.moderate.prediction import ALLOW, has_content, predict
from ohae.moderate.spans.flagged import with_spans
from ohae.moderate.spans.words import blanked
from ohae.outputs import HATE, SELF_HARM, SEVERE, TARGETS, TOXIC, korean_name
from ohae.text.normalise import Span, printable
from ohae.text.phrases import BLOCKED

# A sheet's short names would puzzle the writer of a comment, so these say what they are names of.
_TITLES = {name: f"{korean_name(name)} 표현" for name in (HATE, TOXIC, SEVERE, SELF_HARM)}
_TITLES |= {name: f"{korean_name(name)} 관련 혐오" for name in TARGETS} | {"spam": "스팸"}
_LISTED = "운영자가 정한 금지 표현"
_ACTIONS = {HIDE: "숨김", REVIEW: "운영자 검토", KEEP: "게시 유지"}
_FEWEST_DECIMALS, _MOST_DECIMALS = 2, 12
_MOST_CHARACTERS = 10_000


@dataclass(frozen=True)
class Finding:
    """One output's score, beside the lowest score that is flagged. A block list's flag has neither."""

    output: str
    score: float | None
    threshold: float | None
    flagged: bool
    title: str | None = None
    """What the policy calls it."""


@dataclass(frozen=True)
class Verdict:
    """The facts that a note for an appeal states."""

    findings: list[Finding]
    """Of the chosen output, and then of every other flag."""
    spans: list[Span]
    """The blocked phrases, and the words without which the model flags nothing, in order."""
    version: str | None
    """None for a model that has no manifest."""
    decided_by: str | None = None
    """`allow` or `block`, if a list of phrases decided it."""
    action: str = KEEP
    policy: str | None = None
    """The title of the policy's surface."""
    policy_version: str | None = None


def check_appealable(text: str) -> None:
    if not isinstance(text, str):
        raise OhaeError(f"the text of an appeal must be one string, not {type(text).__name__}")
    if not has_content(text):
        raise OhaeError("the text is empty, so there is nothing to appeal")
    if len(text) > _MOST_CHARACTERS:
        raise OhaeError(f"the text has {len(text):,} characters, and a note can quote at most {_MOST_CHARACTERS:,}")


def verdict_of(detector: Detector, text: str) -> Verdict:
    """`text` is not empty."""
    [prediction] = with_spans(detector, predict(detector, [text]))
    blocked = [match for match in detector.lists.find(text) if match.flag]
    listed = list(dict.fromkeys(match.flag for match in blocked if match.flag))
    settled = {name for flag in listed for name in settled_by(detector, flag)}
    surface = detector.surface
    titles = surface.titles if surface else {}
    findings = [
        Finding(name, prediction.scores[name], detector.thresholds[name], name in prediction.flags, titles.get(name))
        for name in dict.fromkeys([detector.output, *prediction.flags])
        if name in prediction.scores and name not in settled
    ]
    findings += [Finding(flag, None, None, True, titles.get(flag)) for flag in listed]

    # The writer is not blamed for what the policy lets through, such as swearing in a game.
    actions = surface.actions if surface and prediction.action != KEEP else {}
    kept = {name for name in prediction.flags if actions.get(name, name in TARGETS and actions.get(HATE)) == KEEP}
    if kept.issuperset(prediction.flags):
        kept.clear()
    findings = [each for each in findings if each.output not in kept]

    # To cite words that leave a flag standing would tell the writer to mend the wrong thing.
    found = prediction.spans or []
    needed = [span for span in found if span.task not in kept]
    for cited in (needed, found):
        if kept.issuperset(predict(detector, [blanked(text, [(each.start, each.end) for each in cited])])[0].flags):
            break
    else:
        cited = [span for span in needed if any(span.start <= match.span[0] < span.end for match in blocked)]
    spans = [(span.start, span.end) for span in cited]
    policy = (surface.title, surface.version) if surface else (None, None)
    return Verdict(findings, spans, detector.version, prediction.decided_by, prediction.action, *policy)


def appeal_note(text: str, verdict: Verdict) -> str:
    """Plain text, a fact to a line. The comment stays on one line, so that it cannot pass for a line of the note."""
    flagged = [finding for finding in verdict.findings if finding.flagged]
    names = ", ".join(dict.fromkeys(map(_name, flagged)))
    # Beside a flag, the score of an output that had no part in it would only mislead.
    scored = [finding for finding in flagged or verdict.findings if finding.score is not None]
    lines = [
        f"검토한 글: {_quoted(text)}",
        f"판정: {names}에 해당합니다." if flagged else "판정: 문제가 되는 표현에 해당하지 않습니다.",
        *map(_score_line, scored),
    ]
    if words := list(dict.fromkeys(_quoted(text[start:end]) for start, end in verdict.spans)):
        lines.append(f"근거가 된 표현: {', '.join(words)}")
    elif flagged:
        lines.append("근거가 된 표현: 특정한 단어가 아닌 글 전체")
    if verdict.decided_by == ALLOW:
        lines.append("운영자가 정한 허용 표현은 판정에서 제외했습니다.")
    if verdict.policy:
        lines.append(f"적용한 정책: {printable(verdict.policy)} (버전 {verdict.policy_version})")
        lines.append(f"조치: {_ACTIONS[verdict.action]}")
    lines.append(f"모델 버전: {verdict.version or '알 수 없음'}")
    return "\n".join([*lines, f"이 결과는 {'자동 분류 모델이' if scored else '자동으로'} 낸 것이며, 틀릴 수 있습니다."])


def _name(finding: Finding) -> str:
    title = printable(finding.title or _TITLES.get(finding.output) or korean_name(finding.output))
    if finding.score is not None:
        return title
    # 0.2 stored every blocked phrase as hate, so that name proves nothing.
    return _LISTED if finding.output in (BLOCKED, HATE) and not finding.title else f"{_LISTED}({title})"


def _quoted(text: str) -> str:
    return f"“{printable(text).strip()}”"


def _score_line(finding: Finding) -> str:
    score, threshold, decimals = finding.score or 0.0, finding.threshold or 0.0, _FEWEST_DECIMALS
    if finding.flagged and score < threshold:
        return f"{_name(finding)}: 함께 표시된 항목에 따라 해당합니다."
    # Rounding must not make a score that is under the threshold look equal to it.
    while score < threshold and decimals < _MOST_DECIMALS and round(score, decimals) == round(threshold, decimals):
        decimals += 1
    return f"{_name(finding)} 점수: {score:.{decimals}f} (기준: {threshold:.{decimals}f} 이상)"
