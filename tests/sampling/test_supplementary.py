from collections import Counter

import pytest

from ohae.corpora.records import Record
from ohae.corpora.splits.supplementary import HeldOutShares, split_supplementary

SHARES = {"big": HeldOutShares(valid=0.2, test=0.3), "kept": HeldOutShares(valid=0)}


def row(source, document, text, **tags):
    return Record(source, str(document), text, tags).labelled(toxic=True)


def test_documents_are_split_whole_by_their_corpus_shares():
    records = [row(source, n // 2, f"{source} {n}") for source in ("big", "usual") for n in range(2000)]
    found = split_supplementary(records, [], SHARES, 0)
    assert found.counts["big"] == pytest.approx({"test": 600, "valid": 400, "train": 1000}, abs=80)
    assert found.counts["usual"] == pytest.approx({"valid": 200, "train": 1800}, abs=50)
    for rows in found.parts.values():
        assert set(Counter((record.source, record.document) for record in rows).values()) == {2}


def test_a_published_test_set_stays_whole_and_training_loses_every_held_out_text():
    test = [row("kept", n, text, split="test") for n, text in enumerate(["시험 글", "시험 글", "본 말뭉치의 글"])]
    train = [row("kept", n, text) for n, text in enumerate(["시험글!", "다른 곳의 글", "남는 글", "남는 글."])]
    elsewhere = [Record("beep", "1", "다른 곳의 글"), Record("beep", "2", "본 말뭉치의 글")]
    found = split_supplementary(train + test, elsewhere, SHARES, 0)
    assert found.parts == {"test": test, "valid": [], "train": [train[2]]}
    assert found.counts["kept"] == {"test": 3, "held_out_elsewhere": 2, "train": 1, "repeated": 1}
