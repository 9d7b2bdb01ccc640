"""A model's margins under a site's lists."""

from collections.abc import Sequence

from ohae.models.detector import Detector
from ohae.models.protocol import Floats, Occlusions
from ohae.outputs import HATE, ancestors
from ohae.text.phrases import Match

# The log-odds of a text that a list settles. It rounds to a score of exactly 1.
_CERTAIN = 30.0


def listed_table(
    detector: Detector,
    texts: Sequence[str],
    occluded: Occlusions | None = None,
    matches: Sequence[Sequence[Match]] | None = None,
) -> Floats:
    """`detector.margin_table` under its lists, whose `matches` in each text may be known already.

    The model does not see an allowed phrase. A blocked one that is not occluded settles the output that it names.
    """
    if not detector.lists:
        return detector.margin_table(texts, occluded)
    listed = {row: found for row, found in enumerate(matches or detector.lists.find_in_each(texts)) if found}
    allowed = {row: spans for row, found in listed.items() if (spans := [m.span for m in found if m.flag is None])}
    unseen = list(occluded or [()] * len(texts))
    for row, spans in allowed.items():
        unseen[row] = sorted([*unseen[row], *spans])
    table = detector.margin_table(texts, unseen if any(unseen) else None)
    for row, spans in allowed.items():
        inside = {at for span in spans for at in range(*span)}
        if not any(character.isalnum() and at not in inside for at, character in enumerate(texts[row])):
            table[row] = -_CERTAIN
    for row, found in listed.items():
        hidden = {at for span in (occluded[row] if occluded else ()) for at in range(*span)}
        for flag in {match.flag for match in found if match.flag and hidden.isdisjoint(range(*match.span))}:
            table[row, list(map(detector.outputs.index, settled_by(detector, flag)))] = _CERTAIN
    return table


def listed_margins(detector: Detector, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
    """`detector.margins` under its lists."""
    return listed_table(detector, texts, occluded)[:, detector.outputs.index(detector.output)]


def settled_by(detector: Detector, flag: str) -> list[str]:
    """The outputs that score 1 where a list gives this flag. A flag that is no output changes no score."""
    if flag in detector.outputs or flag == HATE:
        return [name for name in (flag, *ancestors(flag)) if name in detector.outputs]
    return []
