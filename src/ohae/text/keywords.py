"""The one keyword matcher.

Substrings overcount (게이 in 게이트) and tokens undercount (MeCab splits 장애인), so the rule depends on length.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ohae.settings import Settings
from ohae.text.morphemes import morphemes
from ohae.text.normalise import Span, align, normalise


class Exceptions(Settings):
    """Longer words in which a keyword always counts, or never does."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True, order=True)
class Match:
    span: Span
    keyword: str


class KeywordMatcher:
    def __init__(self, keywords: Iterable[str], exceptions: Mapping[str, Exceptions]) -> None:
        self.keywords = list(dict.fromkeys(normalise(keyword) for keyword in keywords))
        self._exceptions = {keyword: exceptions.get(keyword, Exceptions()) for keyword in self.keywords}

    def find(self, text: str) -> list[Match]:
        """Every occurrence, in order, with its span in the text as given."""
        aligned = align(text)
        candidates = [(k, span) for k in self.keywords if k in aligned.text for span in _occurrences(k, aligned.text)]
        if not candidates:
            return []
        boundaries = _Boundaries(aligned.text)
        return sorted(
            Match(aligned.typed(span), keyword)
            for keyword, span in candidates
            if self._counts(keyword, span, aligned.text, boundaries)
        )

    def keywords_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(match.keyword for match in self.find(text)))

    def _counts(self, keyword: str, span: Span, text: str, boundaries: "_Boundaries") -> bool:
        exceptions = self._exceptions[keyword]
        if _inside(exceptions.exclude, span, text):
            return False
        if _inside(exceptions.include, span, text):
            return True
        if keyword.isdigit() or (len(keyword) == 1 and keyword.isalpha()):
            return span in boundaries.tokens
        if len(keyword) == 2:
            return span[0] in boundaries.starts and span[1] in boundaries.ends
        return True


class _Boundaries:
    def __init__(self, text: str) -> None:
        found = morphemes(text)
        self.tokens = {(m.start, m.end) for m in found}
        spans = self.tokens | {component for m in found for component in m.components}
        self.starts = {start for start, _ in spans}
        self.ends = {end for _, end in spans}


def _occurrences(word: str, text: str) -> Iterator[Span]:
    start = text.find(word)
    while start >= 0:
        yield start, start + len(word)
        start = text.find(word, start + len(word))


def _inside(words: Iterable[str], span: Span, text: str) -> bool:
    start, end = span
    return any(word in text[max(0, end - len(word)) : start + len(word)] for word in words)
