from collections import Counter

import pytest

from ohae.corpora.records import Record
from ohae.corpora.splits.domains import PartSettings, Splitter
from ohae.corpora.splits.sentences import capped_documents

SETTINGS = PartSettings(test_share=0.5, valid_share=0.2, long_sentence=10, seed=0)
DOCUMENTS = [Record("news", str(i), "") for i in range(2000)]
LONG = "시청 앞 광장에 새 분수대가 문을 열었다"


def test_half_the_documents_are_test():
    parts = Counter(map(SETTINGS.part_of, DOCUMENTS))
    assert parts == pytest.approx({"test": 1000, "valid": 400, "pool": 600}, abs=60)


def test_a_shared_long_sentence_drops_its_document_and_a_short_one_only_itself():
    copy, greeting, clean = [record.document for record in DOCUMENTS if SETTINGS.part_of(record) == "test"][:3]
    sentences = [(copy, f"{LONG}."), (copy, "같은 기사의 나머지"), (greeting, "안녕하세요"), (greeting, "남는 문장")]
    sentences += [(clean, "깨끗한 문장"), (clean, "남는  문장!")]
    training = [Record("klue", "1", f"첫 문장이다. {LONG.replace(' ', '')}"), Record("beep", "2", "안녕하세요!")]
    counts = Counter()
    kept = Splitter(SETTINGS, training).held_out("test", lambda: (Record("news", *row) for row in sentences), counts)
    assert [record.text for record in kept] == ["남는 문장", "깨끗한 문장"]
    assert counts == {"shared_documents": 1, "shared_sentences": 1, "duplicates": 1, "sentences": 2}


def test_the_pool_loses_nothing_to_other_corpora():
    sentence = Record("news", next(r.document for r in DOCUMENTS if SETTINGS.part_of(r) == "pool"), LONG)
    assert list(Splitter(SETTINGS, [sentence]).pool([sentence], Counter())) == [sentence]


def test_the_cap_is_per_source_and_raising_it_only_adds():
    records = [*DOCUMENTS[:50], Record("small", "only", "")]
    few, more = capped_documents(records, 5), capped_documents(records, 20)
    assert (len(few), len(more), len(capped_documents(records, None))) == (6, 21, 51)
    assert few < more
