"""The shortcuts beside kss as it comes, on model-written sentences."""

import subprocess
import sys
from importlib import import_module
from itertools import product

from ohae.text.sentences import split_sentences

# Each way in which kss ends a sentence or mends a tag, and some near misses.
CLAUSES = """밥을 먹었다|정말 맛있어요|이거 진짜 좋음|나도 간다능|곧 비가 올 듯|날씨가 좋네용|내일 갈까용
같이 먹을까용|그렇쥬|벌써 먹었어용|뭐였게용|어릴 떄|가긴 갑니다
그가 "간다." 하고 말했다|사과(빨간 것)|1. 서론|① 첫째|abc""".replace("\n", "|").split("|")
JOINS = [" ", "", ". ", "? ", "… ", "ㅋㅋ ", "😀", ", "]
TEXTS = [f"{clause}{join}그리고 {clause}{join}우리는 집에 왔다" for clause, join in product(CLAUSES, JOINS)]
RARE_TAGS = [("이", "JKS"), ("다", "MAG"), ("엇", "EF"), ("음", "IC"), ("구", "EC"), ("용", "NNG")]


def tags_and_sentences(splitting):
    splitting._split_sentences.cache_clear()
    mecab = splitting._check_analyzer_backend("mecab")
    analyses = [RARE_TAGS, *(mecab.pos(text, drop_space=False) for text in TEXTS)]
    tags = [str(splitting.preprocessors[()].preprocess(morphemes)) for morphemes in analyses]
    return tags, [split_sentences(text) for text in TEXTS]


def test_the_tags_and_the_sentences_are_those_of_plain_kss(monkeypatch):
    split_sentences("불러온다")
    splitting = import_module("kss._modules.sentences.split_sentences")
    quick = tags_and_sentences(splitting)
    plain_splitter = import_module("kss._modules.sentences.sentence_splitter").SentenceSplitter
    assert splitting.SentenceSplitter is not plain_splitter
    monkeypatch.setattr(splitting, "SentenceSplitter", plain_splitter)
    monkeypatch.setitem(splitting.preprocessors, (), splitting.SentencePreprocessor())
    assert quick == tags_and_sentences(splitting)
    assert {len(sentences) for sentences in quick[1]} >= {1, 3}


def test_only_the_splitter_is_loaded_and_a_program_can_still_import_all_of_kss():
    program = """
import sys
from ohae.text.sentences import split_sentences

assert len(split_sentences("비가 왔다. 땅이 젖었다.")) == 2
assert "kss._modules.spacing.utils" not in sys.modules
import kss

assert kss.Kss("split_sentences")("비가 왔다. 땅이 젖었다.") == ["비가 왔다.", "땅이 젖었다."]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
