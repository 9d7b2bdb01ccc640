"""The `audit` stage, on a project of n-gram models with stored logits."""

import runpy
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from ohae.corpora.records import Record, write_records
from ohae.files import read_json, write_json, write_text
from ohae.models.scores import Scores
from ohae.outputs import HATE
from ohae.pipeline import layout

ROOT = Path(__file__).parents[2]
SETS = {
    "dev": [Record("made", text, text).labelled(hate="멍청이" in text) for text in ("맑은 날", "저 멍청이")],
    "news": [Record("made", text, text).tagged(origin="natural") for text in ("노인이 웃었다", "노인 복지")],
}


def test_rates_come_from_stored_logits_and_only_two_models_are_rescored(tmp_path, monkeypatch, insult_model):
    monkeypatch.chdir(tmp_path)
    yaml = YAML(typ="safe")
    own = {"domains": {"news": {}}, "variants": {"other": {}, "baseline": {}}, "seeds": [0]}
    yaml.dump(yaml.load(ROOT / "params.yaml") | own, layout.PARAMS)
    write_text(layout.NOTE, "A SAMPLE RUN")
    write_json(layout.KEYWORDS, {"lists": {"identity": ["노인"]}, "exceptions": {}})
    folders = {name: layout.trained_model(layout.trained(name, 0)) for name in ("baseline", "other")}
    for folder in (*folders.values(), layout.RELEASE):
        insult_model(folder)
    # The models themselves would flag neither sentence.
    news = {layout.variant_logits("baseline", 0): [1, 1], layout.variant_logits("other", 0): [1, -1]}
    for logits, margins in (news | {layout.RELEASE_LOGITS: [-1, -1]}).items():
        for name, values in (("dev", [-1, 1]), ("news", margins)):
            write_records(layout.suite("test") / f"{name}.jsonl", SETS[name])
            stored = {HATE: np.array(values)}
            scores = Scores(tuple(record.id for record in SETS[name]), stored)
            scores.save(layout.side_logits(logits, "test") / f"{name}.json")

    runpy.run_path(str(ROOT / "stages/audit.py"))["main"]()

    audit = read_json(layout.AUDIT_DATA)
    found = [(model["name"], model["fpr"]["count"], "swaps" in model) for model in audit["stress_test"]["models"]]
    assert found == [("baseline", 2, True), ("other", 1, False), ("release", 0, True)]
    assert [model["name"] for model in audit["cases"]["models"]] == ["baseline", "release"]
    assert "A SAMPLE RUN" in layout.AUDIT_PAGE.read_text(encoding="utf-8")
