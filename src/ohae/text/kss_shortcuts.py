"""kss tries every rule on every character, in pure Python. These skip the characters that no rule can apply to.

kss still makes every decision, so the sentences are the same. They use its private parts, so it is pinned.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from kss._modules.sentences import split_sentences
from kss._modules.sentences.sentence_preprocessor import SentencePreprocessor
from kss._modules.sentences.sentence_splitter import SentenceSplitter

_ENDING_TAG = re.compile("SF|EF|ETN|ETM")
_ENDS_UNDER_OTHER_TAGS = frozenset("다듯")
_STARTS_OF_RETAGGED_ENDINGS = frozenset("이네까을였구엇쥬어떄")


def quick_splitter() -> Callable[..., list[str]]:
    """kss's own `split_sentences`, which takes the shortcuts from now on."""
    split_sentences.SentenceSplitter, split_sentences.preprocessors[()] = _Splitter, _Preprocessor()
    split: Callable[..., list[str]] = split_sentences.split_sentences
    return split


class _Splitter(SentenceSplitter):  # type: ignore[misc]
    def check_split_start(self) -> bool:
        may_end = _is_ending(self.syllable.pos) or self.syllable.text in _ENDS_UNDER_OTHER_TAGS
        return may_end and super().check_split_start()


class _Preprocessor(SentencePreprocessor):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._correction: dict[Any, str] = {}  # `_corrected` applies kss's own.

    def _convert_morphemes_to_syllables(self, morphemes: list[tuple[str, str]]) -> Any:
        tagged = [(character, _corrected(character, tag)) for text, tag in morphemes for character in text]
        return super()._convert_morphemes_to_syllables(tagged)

    def _correct_wrong_tags(self, syllables: list[Any]) -> list[Any]:
        super()._correct_wrong_tags([each for each in syllables if each.text in _STARTS_OF_RETAGGED_ENDINGS])
        return syllables


@cache
def _is_ending(tag: str) -> bool:
    return bool(_ENDING_TAG.search(tag))


@lru_cache(maxsize=2**16)
def _corrected(character: str, tag: str) -> str:
    return next((new for applies, new in SentencePreprocessor._correction.items() if applies(character, tag)), tag)
