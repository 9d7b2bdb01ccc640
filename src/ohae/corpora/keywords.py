"""The keyword lists that every later step uses, and the pointwise mutual information behind one of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field
from ruamel.yaml import YAML

from ohae.corpora.records import Record
from ohae.files import read_json, write_json
from ohae.outputs import HATE, NOT_HATE
from ohae.settings import Settings
from ohae.text.keywords import Exceptions, KeywordMatcher
from ohae.text.morphemes import tokenise
from ohae.text.normalise import normalise

# Under the `targeted` mapping, insults aimed at no group are a class of their own, as the thesis's table implies.
UNTARGETED = "untargeted"


def rank_by_pmi(records: Iterable[Record], smoothing: float) -> dict[str, list[tuple[str, float]]]:
    """For each class, every token with log p(w, c) / (p(w) p(c)), highest first, after add-k smoothing."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        counts[_class_of(record)].update(tokenise(record.text))
    by_word = sum(counts.values(), Counter[str]())
    by_class = {name: tokens.total() + smoothing * len(by_word) for name, tokens in counts.items()}
    total = sum(by_class.values())

    def pmi(word: str, name: str) -> float:
        given_word = (counts[name][word] + smoothing) / (by_word[word] + smoothing * len(counts))
        return math.log(given_word * total / by_class[name])

    return {
        name: sorted(((word, pmi(word, name)) for word in by_word), key=lambda pair: (-pair[1], pair[0]))
        for name in sorted(counts)
    }


def _class_of(record: Record) -> str:
    if record.labels[HATE]:
        return HATE
    return NOT_HATE if record.tags.get("hate", "none") == "none" else UNTARGETED


Keyword = Annotated[str, Field(pattern=r"\S")]

THESIS_PMI = (
    "여자 남자 한남 녀 아줌마 30 나이 페미 늙 김치 쿵쾅 임신 한국 냐 전라도 여성 "
    "애 문 군대 대 결혼 남편 40 댓글 연예인 ‼"
).split()
_THESIS_TOP_TEN = {HATE: THESIS_PMI[:10], NOT_HATE: "어요 네요 재밌 힘내 이쁘 합니다 화이팅 정말 행복 해요".split()}


class PmiSettings(Settings):
    use: Literal["published", "computed"]
    smoothing: float = Field(gt=0)
    top: int = Field(ge=1)
    derogatory: tuple[str, ...]
    """Dropped from the top, since they have no innocent use."""


class KeywordSettings(Settings):
    identity: tuple[Keyword, ...] = Field(min_length=1)
    pmi: PmiSettings
    exceptions: dict[str, Exceptions]
    unseen: tuple[Keyword, ...] = ()
    """Group terms that are only measured. No mitigation, mining or augmentation may target them."""


class KeywordLists(Settings):
    lists: dict[str, list[str]]
    exceptions: dict[str, Exceptions]
    unseen: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: KeywordSettings, pmi: Sequence[str], own: Iterable[Record] = ()) -> Self:
        """Each source of `own` adds a list of its name."""
        lists = {"identity": list(settings.identity), "pmi": list(pmi)}
        for record in own:
            lists.setdefault(record.source, []).append(record.text)
        unseen = tuple(map(normalise, settings.unseen))
        lists = {name: [k for k in map(normalise, keywords) if k not in unseen] for name, keywords in lists.items()}
        return cls(lists=lists, exceptions=settings.exceptions, unseen=unseen)

    def names_unseen(self, text: str) -> bool:
        return any(term in text for term in self.unseen)

    def matcher(self) -> KeywordMatcher:
        return KeywordMatcher((keyword for keywords in self.lists.values() for keyword in keywords), self.exceptions)

    def save(self, path: Path) -> None:
        write_json(path, self.model_dump())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_json(path))


def standard_keywords() -> KeywordLists:
    """The thesis's lists, for use outside a project."""
    return KeywordLists.of(KeywordSettings(**YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))), THESIS_PMI)


Ranking = Mapping[str, Sequence[tuple[str, float]]]


def computed_keywords(ranking: Ranking, settings: PmiSettings) -> list[str]:
    return [word for word, _ in ranking[HATE][: settings.top] if word not in settings.derogatory]


def thesis_overlap(ranking: Ranking, settings: PmiSettings) -> dict[str, Any]:
    """How many of the thesis's words the computed lists hold."""
    return {
        "pmi_keywords": len(set(computed_keywords(ranking, settings)) & set(THESIS_PMI)),
        **{
            f"{name}_top_ten": len({word for word, _ in ranking[name][:10]} & set(words))
            for name, words in _THESIS_TOP_TEN.items()
        },
    }
