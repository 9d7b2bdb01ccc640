"""One spelling for the many ways to type a word."""

import re
import unicodedata

from ohae.text.normalise import normalise

# NFKC turns every lone consonant into an initial, even one that was typed to close the syllable before it.
# ㅋ is left alone as laughter, and ㅄ as the abbreviation that it is, except in 없 and 값.
_FINALS = dict(zip(unicodedata.normalize("NFKC", "ㄱㄲㄴㄷㄹㅁㅂㅅㅆㅇㅈㅊㅌㅍㅎㅀㅄ"), "ᆨᆩᆫᆮᆯᆷᆸᆺᆻᆼᆽᆾᇀᇁᇂᆶᆹ", strict=True))
_OPEN_SYLLABLES = "".join(map(chr, range(ord("가"), ord("힣"), 28)))
_LOOSE_FINAL = re.compile(f"[{''.join(_FINALS)}](?<=[{_OPEN_SYLLABLES}].)(?<![^어가]\u1121)(?![\u1100-\u1121])")


def respell(text: str) -> str:
    """Fold case, width and runs of spaces, and put syllables that were typed as jamo back together."""
    text = unicodedata.normalize("NFKC", normalise(text)).casefold()
    text, closed = _LOOSE_FINAL.subn(_as_final, text)
    return " ".join((unicodedata.normalize("NFC", text) if closed else text).split())


def _as_final(consonant: re.Match[str]) -> str:
    return _FINALS[consonant[0]]
