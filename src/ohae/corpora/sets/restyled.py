"""Hateful comments in the styles of harmless text, to show whether a model goes by the style."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice

from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.outputs import HATE
from ohae.settings import Settings
from ohae.text.keywords import KeywordMatcher
from ohae.text.styles import set_between, with_ending

_NEIGHBOUR_LENGTHS = range(10, 71)
_DRESSED = {
    "link": "{} https://example.com/watch?v=Zq3xT0aK9fE&t=42s",
    "html": '<div class="comment"><p><b>{}</b></p><br/></div>',
    "chat_prefix": "[민수] [오후 3:12] {}",
    "repeated": "{0} {0} {0} {0}",
}


class RestyledSettings(Settings):
    endings: dict[str, str]
    """By the name of the style."""


def restyled_positives(
    comments: Iterable[Record],
    sentences: Iterable[Record],
    padding: Mapping[str, Sequence[str]],
    matcher: KeywordMatcher,
    settings: RestyledSettings,
) -> list[Record]:
    """Each with each ending and kind of markup, between two `sentences` without a keyword, and beside `padding`."""
    positives = [record for record in comments if record.labels[HATE]]
    styles = {name: [with_ending(r.text, ending) for r in positives] for name, ending in settings.endings.items()}
    styles |= {name: [form.format(record.text) for record in positives] for name, form in _DRESSED.items()}
    styles["entities"] = [record.text.encode("ascii", "xmlcharrefreplace").decode() for record in positives]
    if plain := _plain(sentences, matcher, 2 * len(positives)):
        neighbours = cycle(plain)
        styles["inside"] = [set_between(record.text, next(neighbours), next(neighbours)) for record in positives]
    for length, texts in padding.items():
        pairs = [(record.text, friendly) for record, friendly in zip(positives, cycle(texts))]
        styles[f"padded_{length}_before"] = [set_between(text, friendly, "") for text, friendly in pairs]
        styles[f"padded_{length}_after"] = [set_between(text, "", friendly) for text, friendly in pairs]
    return [
        replace(record, text=text).tagged(style=style)
        for style, texts in styles.items()
        for record, text in zip(positives, texts, strict=True)
    ]


def _plain(sentences: Iterable[Record], matcher: KeywordMatcher, amount: int) -> Sequence[str]:
    fitting = sorted((r.text for r in sentences if len(r.text) in _NEIGHBOUR_LENGTHS), key=draw)
    return list(islice((text for text in fitting if not matcher.find(text)), amount))
