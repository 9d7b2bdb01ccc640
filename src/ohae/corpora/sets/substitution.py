"""Putting a rare keyword into a sentence in place of a noun of its own kind."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.settings import Settings
from ohae.text.keywords import KeywordMatcher
from ohae.text.morphemes import morphemes
from ohae.text.normalise import Span
from ohae.text.particles import replace_noun


class Slot(Settings):
    """Keywords of one kind, such as people or places, and the everyday nouns that they may replace."""

    keywords: tuple[str, ...]
    """Or nouns that hold one, as 탈북자 holds 탈북."""
    replaces: tuple[str, ...]


def substitutions(sentences: Iterable[Record], slots: Sequence[Slot], matcher: KeywordMatcher) -> Iterator[Record]:
    """At most one new sentence from each that has no keyword, tagged with the keyword that it received."""
    for sentence in sentences:
        for slot in slots:
            span = _free_noun(sentence.text, slot.replaces)
            if span and slot.keywords:
                # The lowest draw wins, so a longer list changes only the sentences that its new keywords take.
                keyword = min(slot.keywords, key=lambda keyword: draw(sentence.id, keyword))
                text = replace_noun(sentence.text, span, keyword)
                found = matcher.keywords_in(text)
                if len(found) == 1 and found[0] in keyword and not matcher.find(sentence.text):
                    yield Record(sentence.source, sentence.document, text, {"keyword": found[0]})
                break


def _free_noun(text: str, nouns: Sequence[str]) -> Span | None:
    """A whole word, but for its particles: 친구 in 친구가, not in 여자친구 or 친구분."""
    if not any(noun in text for noun in nouns):
        return None
    for noun, following in pairwise(morphemes(text)):
        starts_word = noun.start == 0 or text[noun.start - 1] == " "
        ends_word = following.start > noun.end or following.tag.startswith("J") or text[following.start] == "들"
        if text[noun.start : noun.end] in nouns and noun.tag.startswith("NN") and starts_word and ends_word:
            return noun.start, noun.end
    return None
