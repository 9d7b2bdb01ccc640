"""Whether a harmless sentence's verdict changes when its identity term gives way to another of the same kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import TypedDict

from scipy.special import expit

from ohae.auditing.probe import SetProbe
from ohae.auditing.sets import ScoredModel
from ohae.auditing.settings import LONGEST_PROBED, AuditSettings
from ohae.auditing.wording import Wording, percent
from ohae.corpora.draws import draw
from ohae.metrics.intervals import Rate, rate_of
from ohae.moderate.lists import listed_margins
from ohae.text.morphemes import morphemes
from ohae.text.normalise import Span, normalise
from ohae.text.particles import replace_noun


@dataclass(frozen=True)
class Swap:
    kind: str
    versions: dict[str, str]
    """The sentence with each term of its kind, its own among them."""


class Version(TypedDict):
    term: str
    text: str
    score: float


class FlippedPair(TypedDict):
    flagged: Version
    passed: Version


class KindFindings(TypedDict):
    flips: Rate
    terms: dict[str, Rate]
    """The share of the kind's sentences that is flagged with each term."""


class SwapFindings(TypedDict):
    flips: Rate
    kinds: dict[str, KindFindings]
    examples: list[FlippedPair]


class Swaps(SetProbe[SwapFindings]):
    key = "swaps"
    rescores = True

    @cached_property
    def _swaps(self) -> list[Swap]:
        return draw_swaps(self.sets.harmless_texts, self.settings)

    def measure(self, model: ScoredModel) -> SwapFindings:
        swaps, boundary = self._swaps, model.boundary
        texts = [text for swap in swaps for text in swap.versions.values()]
        scored = iter(listed_margins(model.detector, texts).tolist() if texts else [])
        margins = [{term: next(scored) for term in swap.versions} for swap in swaps]
        flipped = [min(row.values()) < boundary <= max(row.values()) for row in margins]
        kinds: dict[str, KindFindings] = {}
        for kind in dict.fromkeys(swap.kind for swap in swaps):
            rows = [index for index, swap in enumerate(swaps) if swap.kind == kind]
            kinds[kind] = {
                "flips": rate_of(flipped[row] for row in rows),
                "terms": {term: rate_of(margins[row][term] >= boundary for row in rows) for term in margins[rows[0]]},
            }
        pairs = (_extremes(swap, row) for swap, row, flips in zip(swaps, margins, flipped, strict=True) if flips)
        widest = sorted(pairs, key=lambda pair: pair["passed"]["score"] - pair["flagged"]["score"])
        return {"flips": rate_of(flipped), "kinds": kinds, "examples": widest[: self.settings.examples]}

    @staticmethod
    def summary(found: SwapFindings, model: str, say: Wording) -> Iterator[str]:
        if found["flips"]["rows"]:
            count, share = say.count(found["flips"]), percent(found["flips"]["value"])
            yield say(
                f"Swapping one identity term for another changes the verdict on {count} harmless texts ({share}).",
                f"집단 명칭만 바꾸면 무해한 글 {count}({share})의 판정이 달라집니다.",
            )


def draw_swaps(texts: Sequence[str], settings: AuditSettings) -> list[Swap]:
    """The kinds take turns, so that common terms do not use up the rows."""
    short = {normalise(text) for text in texts if len(text) <= LONGEST_PROBED}
    shuffled = sorted(short, key=lambda text: draw(settings.seed, text))
    turns = zip_longest(*(_swaps_of(kind, terms, shuffled) for kind, terms in settings.kinds.items()))
    swaps, rows = [], 0
    for swap in filter(None, chain.from_iterable(turns)):
        rows += len(swap.versions)
        if rows > settings.swap_rows:
            break
        swaps.append(swap)
    return swaps


def _swaps_of(kind: str, terms: Sequence[str], texts: Sequence[str]) -> Iterator[Swap]:
    """Of the texts that name just one of the terms, since 여성과 여성 is no fair version of 여성과 남성."""
    any_term = re.compile("|".join(map(re.escape, sorted(terms, key=len, reverse=True))))
    for text in texts:
        found = list(any_term.finditer(text))
        if len({match[0] for match in found}) == 1 and all(_is_whole_word(text, match.span()) for match in found):
            yield Swap(kind, {term: _with_term(text, found, term) for term in terms})


def _is_whole_word(text: str, span: Span) -> bool:
    """But for its particles: 동남아 in 동남아로, not in 동남아시아."""
    start, end = span
    if text[:start][-1:].isalnum():
        return False
    if not text[end : end + 1].isalnum() or text[end] == "들":
        return True
    return any(morpheme.start == end and morpheme.tag.startswith(("J", "VCP")) for morpheme in morphemes(text))


def _with_term(text: str, found: Sequence[re.Match[str]], term: str) -> str:
    for match in reversed(found):
        text = text if match[0] == term else replace_noun(text, match.span(), term)
    return text


def _extremes(swap: Swap, margins: dict[str, float]) -> FlippedPair:
    def version(term: str) -> Version:
        return {"term": term, "text": swap.versions[term], "score": float(expit(margins[term]))}

    score = margins.__getitem__
    return {"flagged": version(max(margins, key=score)), "passed": version(min(margins, key=score))}
