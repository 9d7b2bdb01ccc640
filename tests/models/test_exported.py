"""An export, opened as a model, is its source in every way that a user can see."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import ohae
from ohae.corpora.records import Record
from ohae.models.combined import Combination, save_combined
from ohae.models.detector import open_detector
from ohae.models.export import export_model
from ohae.models.hashed.scorer import Reading
from ohae.models.levels import OutputSettings
from ohae.models.ngram import TfIdf, jamo
from ohae.models.saved import read_manifest, set_outputs, update_manifest
from ohae.models.settings import NgramSettings
from ohae.training.ngram import fit_ngram
from support.hashed import random_hashed
from support.tiny import INSULT, tiny_model, tiny_ngram

CASES = (Path(__file__).parents[1] / "cases/texts.jsonl").read_text(encoding="utf-8").splitlines()
TEXTS = [json.loads(line)["text"] for line in CASES]
TEXTS += [
    f"우리 동네 {INSULT} ㅋㅋㅋㅋ",
    "a I İ\u00a0b\x1cc",
    "가 나 다 " * 60 + INSULT + " 오늘 날씨" * 40,
    "노인" * 200,
]
TASKS = ("hate", "toxic")
HEAVY = ("torch", "transformers", "scipy", "sklearn", "onnx", "xgboost")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    members, folder = tmp_path_factory.mktemp("members"), tmp_path_factory.mktemp("blend")
    tiny_model(members / "encoder", TASKS, pooling="mean")
    rows = [("오늘 날씨가 좋다", False, False), (f"노인 {INSULT}", True, True), ("ㅋㅋ 가", False, True)]
    records = [Record("tiny", text, text, {"labels": {"hate": hate, "toxic": toxic}}) for text, hate, toxic in rows]
    settings = NgramSettings(shortest=2, longest=5, min_texts=1, inverse_penalty=100, balanced=False)
    fit_ngram(records, TASKS, settings).save(members / "ngram")
    blends = [
        Combination(task="hate", rule="logits", weights={"encoder": 0.7, "ngram": 0.6}, offsets=(0, -0.3)),
        Combination(task="toxic", rule="logits", weights={"encoder": 1.2, "ngram": 0}),
    ]
    save_combined(folder, blends, members)
    toxic = OutputSettings(slope=0.5, intercept=1, threshold=0.25, review_threshold=0.1)
    set_outputs(folder, {"hate": OutputSettings(slope=2, intercept=-1, threshold=0.4), "toxic": toxic})
    update_manifest(folder, allow=["오해"], block=["금지어"])
    (folder / "README.md").write_text("# The card\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def exported(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert export_model(source, folder) == ["README.md", "members", "ohae.json"]
    return folder


@pytest.mark.parametrize("lengths", [(1, 4), (2, 6), (5, 6), (3, 3)])
def test_the_features_are_scikit_learns(lengths):
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=lengths, preprocessor=jamo, sublinear_tf=True)
    ours = TfIdf(theirs.fit(TEXTS[::2] + TEXTS[-3:]).get_feature_names_out(), theirs.idf_, lengths)
    for text, expected in zip(TEXTS, theirs.transform(TEXTS).toarray(), strict=True):
        columns, values = ours.features(text)
        assert columns.tolist() == np.flatnonzero(expected).tolist()
        assert values == pytest.approx(expected[columns], abs=1e-12)


@pytest.mark.parametrize("spans", [[], [(1, 4)], [(0, 2), (300, 400)]])
def test_a_blend_gives_its_sources_margins_on_long_and_occluded_texts(source, exported, spans):
    hidden = [[(start, min(end, len(text))) for start, end in spans if start < len(text)] for text in TEXTS]
    expected, found = (open_detector(folder).margin_table(TEXTS, hidden) for folder in (source, exported))
    assert found.shape == (len(TEXTS), 2)
    assert found == pytest.approx(expected, abs=1e-4)


def test_the_spans_are_the_sources(source, exported):
    texts = [f"우리 동네 {INSULT} 노인", "오늘 금지어 날씨", "오해"]
    expected, found = (ohae.load(folder).predict(texts, threshold=0.01, mask=True) for folder in (source, exported))
    assert [(row.masked, row.flags) for row in found] == [(row.masked, row.flags) for row in expected]
    assert "금지어" not in found[1].masked


def test_thresholds_lists_and_the_card_carry_over(source, exported):
    manifest = read_manifest(exported)
    assert (manifest.kind, manifest.allow, manifest.block) == ("combined", ("오해",), ("금지어",))
    assert manifest.outputs["toxic"].review_threshold == 0.1
    assert ohae.load(exported).thresholds == {"hate": 0.4, "toxic": 0.25}
    assert (exported / "README.md").read_text(encoding="utf-8").startswith("# The card\n")
    assert ohae.load(exported).predict([]) == []


def test_an_export_can_be_moved_and_calibrated_again(exported, tmp_path):
    moved = shutil.copytree(exported / "members/encoder", tmp_path / "다른 폴더")
    before = open_detector(moved).margins(TEXTS)
    set_outputs(moved, {"hate": OutputSettings(slope=2, intercept=1)})
    assert open_detector(moved).margins(TEXTS) == pytest.approx(2 * before + 1)


def test_it_scores_where_the_heavy_libraries_cannot_be_imported(source, exported):
    program = f"""
import sys
sys.modules.update(dict.fromkeys({HEAVY}))
import ohae
print(ohae.load(sys.argv[1]).predict([{INSULT!a}])[0].score)
"""
    printed = subprocess.check_output([sys.executable, "-c", program, exported], encoding="utf-8")
    assert float(printed) == pytest.approx(ohae.load(source).predict([INSULT])[0].score, abs=1e-5)


@pytest.mark.parametrize("name", ["encoder/model.onnx", "encoder/reader.json", "ngram/ngrams.json"])
def test_a_damaged_file_is_named(exported, tmp_path, name):
    path = shutil.copytree(exported, tmp_path / "copy") / "members" / name
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ohae.OhaeError, match=f"{path.name} is missing or damaged"):
        ohae.load(tmp_path / "copy")


def test_an_export_is_neither_exported_again_nor_quantised_nor_overwritten(source, exported, tmp_path):
    with pytest.raises(ohae.OhaeError, match="needs no export"):
        export_model(exported, tmp_path)
    with pytest.raises(ohae.OhaeError, match="the model that it was made from"):
        ohae.load(exported, quantise=True)
    with pytest.raises(ohae.OhaeError, match="already has README"):
        export_model(source, exported)


def test_an_export_that_would_score_otherwise_is_not_written(tmp_path, monkeypatch):
    model = tiny_ngram(tmp_path / "model")
    export_model(model, tmp_path / "faithful")
    monkeypatch.setattr("ohae.models.export.copy_folder", lambda _, folder: random_hashed(["hate"]).save(folder))
    with pytest.raises(ohae.OhaeError, match="other scores"):
        export_model(model, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_blends_hashed_member_is_carried_over_as_it_is(tmp_path):
    tiny_ngram(tmp_path / "members/ngram")
    replace(random_hashed(["hate"]), reading=Reading(by_sentence=True)).save(tmp_path / "members/hashed")
    blend = Combination(task="hate", rule="probabilities", weights={"ngram": 0.3, "hashed": 0.7})
    (tmp_path / "blend").mkdir()
    save_combined(tmp_path / "blend", [blend], tmp_path / "members")
    export_model(tmp_path / "blend", tmp_path / "export")
    expected, found = (open_detector(tmp_path / name).margins(TEXTS) for name in ("blend", "export"))
    assert found == pytest.approx(expected, abs=1e-4)
