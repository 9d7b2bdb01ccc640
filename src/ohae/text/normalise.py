"""One canonical form for text, with a way back to the characters as typed."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

Span = tuple[int, int]
"""Start and end, in characters, as in a slice."""

_INVISIBLE = "\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff"
_LINE_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"
_CONTROLS = [*range(0x0A), *range(0x0B, 0x20), *range(0x7F, 0xA0)]
_REPLACEMENTS: dict[int, str] = {
    **dict.fromkeys(_CONTROLS, " "),
    **dict.fromkeys(map(ord, _LINE_BREAKS), "\n"),
    **dict.fromkeys(map(ord, _INVISIBLE), ""),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def normalise(text: str) -> str:
    """Compose Hangul, drop invisible characters, and replace those that break taggers and tokenizers."""
    # Nothing that is replaced is printable, and ruling that out is far quicker than translating.
    return unicodedata.normalize("NFC", text if text.isprintable() else text.translate(_REPLACEMENTS))


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey or a file could not hold."""
    # Composing changes no glyph, but fonts and terminals draw loose jamo badly.
    return unicodedata.normalize("NFC", "".join(map(_stand_in, text)))


def _stand_in(character: str) -> str:
    if character.isspace():
        return " "
    unsafe = unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff"
    return "\ufffd" if unsafe or unicodedata.bidirectional(character) in _BIDI_CONTROLS else character


def fingerprint(text: str) -> str:
    """The text's letters and digits alone: equal for texts that differ only in spacing, case or punctuation."""
    text = normalise(text).casefold()
    return _NOT_ALPHANUMERIC.sub("", text) or text.strip()


def text_id(text: str) -> str:
    """A short hash that names a text without quoting it. Stored verdicts depend on it staying the same."""
    return hashlib.sha256(" ".join(normalise(text).split()).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Aligned:
    """A normalised text that knows where each of its characters was typed."""

    text: str
    origins: list[Span]

    def typed(self, span: Span) -> Span:
        return self.origins[span[0]][0], self.origins[span[1] - 1][1]


def align(text: str) -> Aligned:
    normalised = normalise(text)
    if normalised == text:
        return Aligned(text, [(i, i + 1) for i in range(len(text))])
    clusters: list[tuple[str, int, int]] = []
    for index, character in enumerate(text):
        piece = normalise(character)
        if not piece:
            continue
        if clusters and _attaches(clusters[-1][0], piece):
            before, start, _ = clusters.pop()
            clusters.append((normalise(before + piece), start, index + 1))
        else:
            clusters.append((piece, index, index + 1))
    return Aligned(
        "".join(piece for piece, _, _ in clusters), [(start, end) for piece, start, end in clusters for _ in piece]
    )


def _attaches(before: str, piece: str) -> bool:
    return bool(unicodedata.combining(piece[0])) or normalise(before + piece) != before + piece
