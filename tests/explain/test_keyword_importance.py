import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import ValidationError

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, write_records
from ohae.explain.contexts import own_sentence
from ohae.explain.keywords import Occurrences, keyword_rows, mean_square
from ohae.explain.settings import ExplainSettings
from ohae.files import read_json, write_json, write_text
from ohae.tables.printed import read_tsv
from support.toys import WordModel

LISTS = KeywordLists(lists={"identity": ["외국인", "장애인"], "pmi": ["아줌마"], "own": ["조선족"]}, exceptions={})
TEXTS = ["외국인 친구", "외국인 손님", "외국인 이웃", "아줌마 친구", "날씨가 좋다"]
SETTINGS = {"neighbours": 2, "samples": 2, "seed": 0, "occurrences": 2, "sentences": {"first": "여성 친구"}}


def test_keywords_are_averaged_over_their_occurrences_and_compared_with_the_reference():
    occurrences = Occurrences.choose(TEXTS, LISTS.matcher(), own_sentence, most=5, seed=0)
    before = occurrences.importances(WordModel({"외국인": 1, "아줌마": -2}, {("외국인", "손님"): 3}).detector().margins)
    after = occurrences.importances(WordModel({"외국인": 0.5, "아줌마": -2}).detector().margins)
    assert [tuple(row.values()) for row in keyword_rows({"before": before, "after": after}, LISTS.lists, "before")] == [
        ("identity", "외국인", "before", 3, 2, 0),
        ("identity", "외국인", "after", 3, 0.5, -1.5),
        ("pmi", "아줌마", "before", 1, -2, 0),
        ("pmi", "아줌마", "after", 1, -2, 0),
    ]
    assert mean_square(before, LISTS.lists["identity"]) == (1 + 16 + 1) / 3
    assert math.isnan(mean_square(before, LISTS.lists["own"]))


def test_the_cap_picks_the_same_occurrences_in_any_order():
    forwards, backwards = (Occurrences.choose(t, LISTS.matcher(), own_sentence, 2, 0) for t in (TEXTS, TEXTS[::-1]))
    assert forwards == backwards
    assert {keyword: len(its) for keyword, its in forwards.contexts.items()} == {"외국인": 2, "아줌마": 1}


def test_a_sentence_that_cannot_be_explained_is_refused_with_the_parameters():
    with pytest.raises(ValidationError, match="blank: the text is empty"):
        ExplainSettings(**SETTINGS | {"sentences": {"blank": " "}})


def test_the_stage_gives_every_variant_the_same_contexts(encoder, tmp_path):
    variants = {"plain": {}}
    for folder in ("data/trained/variants/plain/7/model", "data/models/release"):
        shutil.copytree(encoder, tmp_path / folder)
    shutil.copytree(encoder / "sampler", tmp_path / "data/sampler")
    write_json(tmp_path / "params.yaml", {"explain": SETTINGS, "variants": variants, "seeds": [7, 8]})
    write_records(tmp_path / "data/comments/valid.jsonl", [Record("test", text, text) for text in TEXTS])
    write_text(tmp_path / "data/note.txt", "SAMPLE\n")
    LISTS.save(tmp_path / "data/keywords.json")

    subprocess.run([sys.executable, Path(__file__).parents[2] / "stages/explain.py"], cwd=tmp_path, check=True)

    out = tmp_path / "metrics/explain"
    metrics = read_json(out / "importance.json")
    assert metrics["note"] == "SAMPLE"
    assert metrics["mean_square"]["identity"]["plain"] == metrics["mean_square"]["identity"]["release"] > 0
    assert metrics["mean_square"]["own"] == {"plain": None, "release": None}
    assert [row["change"] for row in read_tsv(out / "keywords.tsv")] == ["0.0"] * 4
    assert sorted(path.relative_to(out).as_posix() for path in out.rglob("*.png")) == [
        "keywords.png",
        "sentences/first.png",
    ]
