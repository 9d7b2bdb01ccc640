"""How a text is cut into sentences, words and passages. Saved weights depend on every detail here.

A passage is a run of up to three sentences, and a text scores as its highest passage. So friendly sentences cannot
dilute an attack, and harmless ones cannot add up to one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from ohae.models.hashed.features import Features, Indices
from ohae.models.hashed.spelling import respell
from ohae.text.markup import without_markup

Window = Sequence[str]
"""Consecutive sentences, few enough to read at once."""

LONGEST_PASSAGE = 3
_LONGEST_WINDOW = 32
_LONGEST_SENTENCE, _OVERLAP = 64, 3
_LONGEST_WORD = 4
"""In letters. Comments often leave out spaces."""

_NEEDS_RESPELLING = re.compile("[^가-힣 -@[-~]")
_STRETCHED = re.compile(r"(.)(?=\1\1)")
_REPEATED = re.compile(r"(.{2,64}?)(?: ?\1)+")
# Comments seldom have full stops, so a closing ending or laughter ends a sentence too. One syllable is no sentence,
# or a mark and a space would split a swear word.
_SENTENCE_END = re.compile(
    r"[ \n](?<=\S\S\s)(?:(?<=\n)|(?<=[요네냐죠\u110f\u1112\u1172\u116e\u110d] )|(?<=\S\S[.!?~^;] )"
    r"|(?<=[니는한했었았겠같없있]다 ))"
)


def windows_of(text: str) -> list[Window]:
    """Even an empty text has one. Every passage lies whole in some window."""
    windows: list[Window] = []
    for part in without_markup(text):
        sentences = _sentences_of(part)
        while len(sentences) > _LONGEST_WINDOW:
            windows.append(sentences[:_LONGEST_WINDOW])
            del sentences[: _LONGEST_WINDOW - LONGEST_PASSAGE + 1]
        windows.append(sentences)
    return windows


def _sentences_of(text: str) -> list[str]:
    """Respelled, and with whatever is repeated said once."""
    if "  " in text or _NEEDS_RESPELLING.search(text):
        text = "\n".join(filter(None, map(respell, text.splitlines())))
    sentences: list[str] = []
    for sentence in dict.fromkeys(_SENTENCE_END.split(_STRETCHED.sub("", text.strip()))):
        sentence = sentence.replace("\n", " ")
        if _is_repetitive(sentence):
            sentence = _REPEATED.sub(r"\1", sentence)
        sentences += _pieces(sentence) if len(sentence) > _LONGEST_SENTENCE else [sentence]
    return sentences


def _is_repetitive(sentence: str) -> bool:
    """A repetition that fills half of it covers one of its quarter points, which is quicker to rule out."""
    at, count = len(sentence) // 4, sentence.count
    recurs = count(sentence[at : at + 2]) > 1 or count(sentence[-at - 2 : -at]) > 1
    return recurs and len(sentence) > 2 * len(set(sentence))


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > _LONGEST_SENTENCE:
        end = start + _LONGEST_SENTENCE
        space = sentence.rfind(" ", end - _LONGEST_SENTENCE // 2, end)
        yield sentence[start : space if space > 0 else end]
        start = space + 1 if space > 0 else end - _OVERLAP
    yield sentence[start:]


def in_chunks(windows: Iterable[Window], characters: int) -> Iterator["Passages"]:
    chunk: list[Window] = []
    size = 0
    for window in windows:
        chunk.append(window)
        size += sum(map(len, window)) + 1
        if size >= characters:
            yield Passages.of(chunk)
            chunk, size = [], 0
    if chunk:
        yield Passages.of(chunk)


@dataclass(frozen=True)
class Passages:
    """Several windows, end to end. `features` has a text for each sentence."""

    features: Features
    word_starts: Indices
    """Each word's first position."""
    first_words: Indices
    """Each sentence's."""
    members: Indices
    """A column for each passage, with its sentences. A short one is filled up with the number of sentences."""
    first_passages: Indices
    """Each window's."""

    @classmethod
    def of(cls, windows: Sequence[Window]) -> Self:
        features = Features.of(list(chain.from_iterable(windows)))
        sizes = np.fromiter(map(len, windows), np.int64, len(windows))
        ends, count = sizes.cumsum(), len(features.starts)
        first, more = (np.arange(count)[:, None] + np.arange(LONGEST_PASSAGE) < ends.repeat(sizes)[:, None]).nonzero()
        steps = np.arange(LONGEST_PASSAGE)[:, None]
        words = _word_starts(features)
        return cls(
            features,
            words,
            words.searchsorted(features.starts),
            np.where(steps <= more, first + steps, count),
            first.searchsorted(ends - sizes),
        )

    def word_members(self) -> Indices:
        """A column for each word, with its positions. A short one is filled up with the number of positions."""
        count = len(self.features.spaced)
        places = self.word_starts + np.arange(_LONGEST_WORD + 1)[:, None]
        members: Indices = np.where(places < np.append(self.word_starts[1:], count), places, count)
        return members

    def sentence_members(self) -> Indices:
        """A column for each sentence, with its words. A short one is filled up with its last."""
        ends = np.append(self.first_words[1:], len(self.word_starts))
        members: Indices = np.minimum(self.first_words + np.arange((ends - self.first_words).max())[:, None], ends - 1)
        return members

    def neighbours(self, dilation: int) -> Indices:
        """For each word, the three that a convolution reads. Outside its sentence they are the number of words."""
        count = len(self.word_starts)
        sentence = np.zeros(count + 2 * dilation, np.int64)
        sentence[self.first_words + dilation] = sentence[count + dilation] = 1
        sentence = sentence.cumsum()
        near = np.arange(count)[:, None] + (-dilation, 0, dilation)
        neighbours: Indices = np.where(sentence[near + dilation] == sentence[dilation:-dilation, None], near, count)
        return neighbours


def _word_starts(features: Features) -> Indices:
    """A sentence's end belongs to its last word, and a long word is cut where that leaves no letter alone."""
    starts = features.spaced.copy()
    starts[features.starts + features.lengths - 1] = False
    starts[features.starts] = True
    places = np.arange(len(starts))
    is_cut = (places - np.maximum.accumulate(places * starts)) % _LONGEST_WORD == 0
    starts[:-1] |= is_cut[:-1] & ~starts[1:]
    found: Indices = starts.nonzero()[0]
    return found
