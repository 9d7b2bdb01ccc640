"""The stage scripts and the benchmark, in a project of toy members."""

import csv
import runpy
import shutil
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from ohae.corpora.records import Record, read_records, write_records
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.errors import OhaeError
from ohae.files import read_json, write_json, write_text
from ohae.models import loading, saved
from ohae.models.heads import ClassScorer
from ohae.models.scores import Scores
from ohae.pipeline import layout
from ohae.pipeline.ensembling import fit_ensemble, report_comparisons
from ohae.pipeline.params import BOOTSTRAP, COMPARISONS, ENSEMBLE

ROOT = Path(__file__).parents[2]
TASKS = {task: CLASSES[task] for task in ("gender", "bias", "hate")}
BOOSTED = {"member": "plain", "trees": 1, "depth": 1, "learning_rate": 0.1, "column_share": 1}


class ToyClassifier(ClassScorer):
    """Reads the labels in a text through seeded noise, and reads none in a text that is occluded."""

    heads = TASKS

    def __init__(self, seed, skills):
        self.seed, self.skills = seed, skills

    @classmethod
    def load(cls, folder, manifest):
        return cls(**read_json(folder / "toy.json"))

    def logits(self, texts, occluded=None):
        logits = {task: np.zeros((len(texts), len(classes))) for task, classes in TASKS.items()}
        for row, text in enumerate(texts):
            # Loading tries a model on an ordinary sentence.
            serial, *labels = map(int, text.split()) if text[0].isdigit() else [0, 0, 0, 0]
            rng = np.random.default_rng([self.seed, serial])
            for task, label, skill in zip(TASKS, labels, self.skills, strict=True):
                if not (occluded and occluded[row]):
                    logits[task][row] = rng.normal(size=len(TASKS[task]))
                    logits[task][row, label] += skill
        return logits


@pytest.fixture
def project(tmp_path, monkeypatch, ensemble_params, labelled_rows):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(loading.KINDS, "toy", f"{__name__}:ToyClassifier")
    params = {
        "ensemble": ensemble_params,
        "bootstrap": {"resamples": 20, "seed": 0},
        "members": {"encoders": {"keen": {}, "plain": {}}, "boosted": {"dull": BOOSTED}, "ngrams": {}},
        "comparisons": {"rows": {"frozen": {"reference": "plain", "change": {"frozen": True}}}},
    }
    skills = {"keen": [5, 0, 0], "plain": [1, 1.5, 0.3], "dull": [0, 1.2, 0.3], "frozen": [0, 0, 0]}

    def prepare(test_rows=7, note=""):
        write_text(Path("data/note.txt"), note)
        provenance = {"hate_means": "the toy label", "credits": {"toy": "made up, CC0"}, "note": note.strip()}
        write_json(Path("data/comments/provenance.json"), provenance)
        sizes = {"train": 200, "valid": 60, "dev": 50, "test": test_rows}
        sets = {split: labelled_rows(size, 1000 * index) for index, (split, size) in enumerate(sizes.items())}
        sets["test"] = [Record("toy", "test", record.text) for record in sets["test"]]
        for split, records in sets.items():
            write_records(Path(f"data/comments/tasks/{split}.jsonl"), records)
        for seed, (name, skill) in enumerate(skills.items()):
            kind = "comparisons" if name == "frozen" else "members"
            write_json(Path("data/models", kind, name, "toy.json"), {"seed": seed, "skills": skill})
            saved.write_manifest(Path("data/models", kind, name), "toy", TASKS)
            for split in ("valid", "dev", "test"):
                logits = layout.COMPARISON_LOGITS if name == "frozen" else layout.MEMBER_LOGITS
                Scores.of(ToyClassifier(seed, skill), sets[split]).save(logits / name / f"{split}.json")

    def stage(name, *arguments):
        write_json(Path("params.yaml"), params)
        runpy.run_path(str(ROOT / "stages" / f"{name}.py"))["main"](*arguments)

    def fit(task):
        write_json(Path("params.yaml"), params)
        fit_ensemble(task, ENSEMBLE.read())

    def compare():
        report_comparisons(COMPARISONS.read(), ENSEMBLE.read(), BOOTSTRAP.read())

    return SimpleNamespace(params=params, prepare=prepare, stage=stage, fit=fit, compare=compare)


def rows_of(split):
    return read_records(Path(f"data/comments/tasks/{split}.jsonl"))


def dev_f1(model, task):
    predicted = model.logits([record.text for record in rows_of("dev")])[task].argmax(axis=1)
    return pytest.approx(f1_score(class_indices(rows_of("dev"), task), predicted, average="macro"), abs=1e-4)


def test_the_moved_model_predicts_what_the_stages_reported(project):
    project.prepare()
    project.stage("ensemble_report", "hate")
    shutil.move("data/models/ensembles/hate", "moved")
    shutil.rmtree("data/models")
    model = loading.load_scorer(Path("moved"))

    assert model.heads == {"hate": CLASSES["hate"]}
    assert "keen" in model.members, "the case should cover a chain of informants"
    metrics = read_json(Path("metrics/tasks/hate.json"))
    assert list(metrics) == ["best_single", "equal", "vote", "weighted", "label_distribution", "shrunk", "selected"]
    assert metrics["selected"] == dev_f1(model, "hate")
    texts = [record.text for record in rows_of("test")]
    logits = model.logits(texts)["hate"]
    np.testing.assert_array_equal(
        logits, Scores.load(Path("data/logits/ensembles/hate/selected/test.json")).logits["hate"]
    )
    with Path("data/submissions/hate.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file))[1:] == [
            [text, str(row.argmax())] for text, row in zip(texts, logits, strict=True)
        ]

    hidden = model.logits(texts[:3], [[(0, 1)], [(0, 1)], []])["hate"]
    assert hidden[0].tolist() == hidden[1].tolist() != logits[1].tolist()
    assert hidden[2].tolist() == logits[2].tolist()


def test_the_saved_ensemble_has_a_card(project):
    project.prepare(note="SAMPLE")
    project.fit("hate")
    card = Path("data/models/ensembles/hate/README.md").read_text(encoding="utf-8")
    metrics = read_json(Path("metrics/valid_tasks/hate.json"))

    assert f"`{metrics['selected_method']}` ensemble" in card
    assert f"macro-F1: {metrics['selected']:.3f}" in card
    assert all(fact in card for fact in ("keen", "none, offensive, hate", "made up, CC0", "SAMPLE"))


def test_dev_labels_change_nothing_that_is_fitted(project):
    project.prepare()
    outputs = [Path("data/logits/ensembles/hate/selection.json"), Path("data/logits/ensembles/hate/selected/dev.json")]
    project.fit("hate")
    before = [path.read_bytes() for path in outputs]
    write_records(Path("data/comments/tasks/dev.jsonl"), [Record("toy", "dev", row.text) for row in rows_of("dev")])
    project.fit("hate")
    assert [path.read_bytes() for path in outputs] == before


def test_a_sample_run_has_no_test_rows_and_a_note_on_every_output(project):
    project.prepare(test_rows=0, note="SAMPLE of toy rows\n")
    del project.params["ensemble"]["tasks"]["bias"], project.params["ensemble"]["tasks"]["hate"]
    project.params["ensemble"]["tasks"]["gender"]["members"] = ["plain"]
    project.stage("ensemble_report", "gender")
    project.compare()

    assert "label_distribution" not in read_json(Path("metrics/tasks/gender.json"))
    assert Path("data/submissions/gender.csv").read_bytes() == b"comments,label\n"
    assert [read_json(path)["note"] for path in Path("metrics").rglob("*.json")] == ["SAMPLE of toy rows"] * 5
    assert ["SAMPLE" in path.read_text(encoding="utf-8") for path in Path("metrics").rglob("*.md")] == [True] * 2


def test_comparisons_set_each_row_beside_its_reference(project):
    project.prepare()
    for task in TASKS:
        project.fit(task)
    project.compare()
    bias = read_json(Path("metrics/comparisons.json"))["bias"]

    assert (bias["frozen"]["change"], bias["dull"]["reference"]) == ("frozen: true", "plain")
    assert bias["frozen"]["dev"]["value"] == dev_f1(loading.load_scorer(Path("data/models/comparisons/frozen")), "bias")
    assert bias["frozen"]["reference_dev"] == dev_f1(loading.load_scorer(Path("data/models/members/plain")), "bias")
    assert bias["frozen"]["difference"]["high"] < 0
    assert bias["ensemble weighted"]["reference"] == read_json(Path("metrics/valid_tasks/bias.json"))["best_member"]
    assert (bias["ensemble weighted"]["paper_withheld_test"], bias["frozen"]["paper_withheld_test"]) == (0.7139, None)
    assert "withheld test split" in Path("metrics/comparisons.md").read_text(encoding="utf-8")


def test_the_papers_rows_keep_to_its_data_when_a_graded_member_joins(project):
    project.prepare()
    tasks, members = project.params["ensemble"]["tasks"], project.params["members"]
    tasks["gender"]["members"] = ["plain", "dull"]
    project.stage("ensemble_report", "bias")
    alone = read_json(Path("metrics/tasks/bias.json"))

    tasks["gender"]["members"].append("keen")
    members["graded"] = {"keen": members["encoders"].pop("keen")}
    write_json(layout.member_credits(layout.MEMBERS / "keen"), {"further": "other comments, CC0"})
    project.stage("ensemble_report", "bias")
    joined = read_json(Path("metrics/tasks/bias.json"))
    assert joined["selected"] == joined["graded_label_distribution"] > alone.pop("selected")
    assert alone.items() < joined.items()
    assert "other comments, CC0" in (layout.ensemble("bias") / "README.md").read_text(encoding="utf-8")


def test_each_seed_chooses_its_own_ensemble(project):
    project.prepare()
    project.params["comparisons"]["seeds"] = [7]
    for name, skill in {"keen": 0, "plain": 0, "dull": 50}.items():
        for split in ("valid", "dev"):
            Scores.of(ToyClassifier(7, [skill] * 3), rows_of(split)).save(
                layout.seed_logits(7) / name / f"{split}.json"
            )
    for task in TASKS:
        project.fit(task)
    project.compare()
    first = dev_f1(loading.load_scorer(layout.ensemble("hate")), "hate")
    found = read_json(Path("metrics/comparisons.json"))["over_seeds"]["hate"]["ensemble selected"]
    assert found["by_seed"] == [first, 1]
    assert found["sd"] == pytest.approx((1 - found["by_seed"][0]) / 2**0.5, abs=1e-3)


def test_a_removed_member_is_unknown_though_its_logits_remain(project):
    project.prepare()
    del project.params["members"]["encoders"]["keen"]
    with pytest.raises(OhaeError, match="unknown member: keen"):
        project.fit("hate")


def test_the_benchmark_times_two_searches_that_agree(project, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    weight_search = import_module("benchmarks.weight_search")
    monkeypatch.setattr(weight_search, "STEPS", 5)
    project.prepare()
    write_json(Path("params.yaml"), {"ensemble": {"tasks": {"hate": {"members": ["keen", "plain", "dull"]}}}})
    result = weight_search.benchmark()
    assert result["ratio"] == pytest.approx(result["ours"] / result["peer"])
    assert result["fast_search"]["members"] == 12

    monkeypatch.setattr(weight_search, "exact_search", lambda *_: np.full((1, 3), 1 / 3))
    with pytest.raises(RuntimeError, match="different optima"):
        weight_search.benchmark()


def test_an_older_result_keeps_the_machine_that_it_came_from(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    path, record_result = tmp_path / "results.json", import_module("benchmarks.results").record_result
    record_result(path, "train", {"ratio": 2}, {"cpu": "old"})
    record_result(path, "predict", {"ratio": 3}, {"cpu": "new"})
    older = {"ratio": 2, "machine": {"cpu": "old"}}
    assert read_json(path) == {"predict": {"ratio": 3}, "train": older, "machine": {"cpu": "new"}}
