"""One small project through the real DVC and git. The tests run in order, each starting where the last one left it."""

import json
import re
import shlex
import shutil

import numpy as np
import openpyxl
import pytest

import ohae
from ohae.corpora.records import read_records
from ohae.models.loading import load_scorer
from ohae.text.normalise import fingerprint
from support import checkpoints
from support.layouts import add_naver
from support.project import ROOT, Project
from support.site import serve
from support.tracing import traces, undeclared

ARTICLES = (checkpoints.SAMPLE / "news.txt").read_text(encoding="utf-8").splitlines()
PLANTED = ARTICLES[:15]
SHEET = "data/own/further.xlsx"
STUDIES = ("experiments/trials/dvc.yaml:report_amounts", "experiments/comparisons/dvc.yaml")
PLUGIN = """
from ohae.training.mitigation import Mitigation


class Doubled(Mitigation):
    word: str

    def rows(self, records, resources, rng):
        return [r.tagged(weight=2) if self.word in r.text else r for r in records]
"""


def write_sheet(path):
    workbook = openpyxl.Workbook()
    for row in (["Moderation log"], [], [" Text", "LABEL", "Kind"]):
        workbook.active.append(row)
    for number in range(300):
        text = ("저 멍청이 사진", "맑은 하늘 사진", "대출 문의 환영")[number % 3]
        workbook.active.append([f"{text} {number}호", int(number % 3 == 0), "ad" if number % 3 == 2 else "talk"])
    path.parent.mkdir()
    workbook.save(path)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The sample preset with one of everything. Its first run is killed while it writes, and then run again."""
    project = Project.checkout(tmp_path_factory.mktemp("project"), "sample")
    project.use_checkpoint(checkpoints.klue_bert(tmp_path_factory.mktemp("checkpoint")))
    project.dvc("remote", "add", "--default", "team", str(tmp_path_factory.mktemp("remote")))
    write_sheet(project.folder / SHEET)
    # Some of these would be test sentences, were they not in an augmentation pool too.
    project.append("data/sample/formal.txt", "\n".join(PLANTED))
    project.append("doubled.py", PLUGIN)
    files = {name: project.params()["sources"]["files"][name] for name in ("comments", "formal")}
    files["further"] = {"use": "supplementary", "path": SHEET, "label": "label", "hate": 1, "not_hate": 0}
    files["further"]["outputs"] = {"spam": {"column": "kind", "present": "ad", "absent": "talk"}}
    both = {"augment": ["formal"], "soc": {"keywords": "pmi", "alpha": 0.1, "occurrences": 2}}
    project.set(
        {
            "sources.files": files,
            "sources.pages": {},
            "scrape.delay_seconds": 0,
            "domains": {"news": {"max_documents": None}},
            "split.supplementary": {"further": {"valid": 0.3, "test": 0.3}},
            "sample.substitute_in": [],
            "augment.pools": {"formal": 40},
            "train.learning_rate": 0.005,
            "train.epochs": 4,
            "variants": {"baseline": both | {"doubled": {"file": "doubled.py", "word": "여자"}}},
            "release.packaged.recipe": {"graded": {}},
            "release.packaged.model.epochs": 8,
            "release.packaged.model.batch_size": 32,
            "release.blend": {"shares": [], "least_gain": 0},
            "explain.sentences": {"only": "여자가 왔다"},
            "members.boosted": {
                "trees": {"member": "minilm", "trees": 3, "depth": 2, "learning_rate": 0.3, "column_share": 1}
            },
            "ensemble.tasks": {"hate": {"members": ["minilm", "trees", "ngram", "graded"]}},
            "trials.train": {},
            "trials.methods": {"plain": {}},
            "trials.amounts": {"pools": ["formal"], "percents": [50]},
            "trials.left_out": {"domains": []},
        }
    )
    project.traces = tmp_path_factory.mktemp("traces")
    project.environment |= {"TEST_TRACE": str(project.traces), "TEST_KILL": "stages/prepare.py"}
    with serve() as site:
        project.set({"sources.sites": {"naver": add_naver(site, {"2020-03-02": ARTICLES})}})
        project.killed = project.dvc("repro", check=False)
        del project.environment["TEST_KILL"]
        project.ran = project.repro()
    project.commit()
    return project


def test_a_killed_stage_runs_again_and_leaves_nothing_behind(project):
    assert "failed to reproduce 'prepare'" in project.killed.stderr
    assert "prepare" in project.ran and "gather" not in project.ran
    assert not list((project.folder / "data").rglob(".partial-*"))


def test_only_the_stages_that_compute_with_pytorch_import_it(project):
    scripts = {command.split()[0] for command, trace in traces(project.traces).items() if trace["torch"]}
    computing = "encoder sampler contexts train score explain audit train_member member features train_packaged"
    computing += " graded_member"
    assert scripts - {f"stages/{name}.py" for name in computing.split()} == set()
    assert not traces(project.traces)["stages/score.py data/models/packaged data/logits/packaged"]["torch"]


def test_the_metrics_follow_the_contract_and_are_marked_as_a_sample(project):
    for name in ("baseline", "ngram", "constant", "release", "packaged", "korcen"):
        metrics = project.json(f"metrics/variants/{name}.json")
        assert metrics["dev"].keys() >= {"f1", "macro_f1", "auc", "recall"}
        assert metrics["further"].keys() >= {"auc", "recall"}
        assert metrics["news"].keys() >= {"accuracy", "fpr_at_recall", "unreviewed"}
        assert project.json(f"metrics/valid/{name}.json").keys() >= {"valid", "news", "note"}
    assert "korcen" in project.text("metrics/README.md")
    assert project.json("metrics/variants/ngram.json")["dev"]["auc"] > 0.7
    assert project.json("metrics/scrape/naver.json")["documents"] == len(ARTICLES)
    readable = [content for name, content in project.results().items() if name.endswith((".json", ".md"))]
    assert all(b"SAMPLE" in content for content in readable)
    assert "SAMPLE" in project.text("data/report/audit.html")


def test_an_output_of_ones_own_is_trained_calibrated_and_reported(project):
    model = ohae.load(project.folder / "data/models/release")
    assert ["spam" in row.flags for row in model.predict(["대출 문의 환영 999호", "맑은 하늘 사진 999호"])] == [
        True,
        False,
    ]
    assert project.json("data/models/release/ohae.json")["outputs"]["spam"]["slope"] != 1
    assert project.json("metrics/variants/release.json")["outputs"]["spam"] == {"auc": 1, "ap": 1, "recall": 1}


def test_no_held_out_sentence_is_in_any_training_input(project):
    data = project.folder / "data"
    held_out = [record for path in data.glob("suites/*/*.jsonl") for record in read_records(path)]
    inputs = [*data.glob("training/*/rows.jsonl"), *data.glob("domains/pool/*"), data / "comments/tasks/train.jsonl"]
    inputs += [data / "graded.jsonl"]
    seen = {fingerprint(record.text) for path in inputs for record in read_records(path)}
    assert seen & set(map(fingerprint, PLANTED))
    assert len(held_out) > 200
    assert not seen & {fingerprint(record.text) for record in held_out}


def test_a_plug_in_changes_the_rows(project):
    rows = read_records(project.folder / "data/training/baseline/rows.jsonl")
    assert {("여자" in row.text, row.tag("weight")) for row in rows} == {(True, 2), (False, None)}


@pytest.mark.parametrize(("model", "logits"), [("ensembles/hate", "ensembles/hate/selected"), ("members/trees",) * 2])
def test_a_saved_model_gives_what_was_reported_after_it_is_moved(project, tmp_path, model, logits):
    moved = load_scorer(shutil.copytree(project.folder / "data/models" / model, tmp_path / "moved"))
    texts = [record.text for record in read_records(project.folder / "data/comments/tasks/dev.jsonl")]
    reported = project.json(f"data/logits/{logits}/dev.json")["logits"]["hate"]
    assert moved.logits(texts)["hate"] == pytest.approx(np.array(reported), abs=1e-4)


def test_dvc_draws_every_plot(project):
    drawn = json.loads(project.dvc("plots", "diff", "main", "--json").stdout)["data"]
    assert {"False positives by domain", *(name for name in project.results() if name.endswith(".png"))} <= drawn.keys()


def test_a_colleague_pulls_everything_with_the_own_data_and_has_nothing_to_run(project, tmp_path):
    assert SHEET not in project.git("ls-files").stdout
    project.dvc("push")
    project.git("clone", "--quiet", ".", str(tmp_path))
    colleague = Project(tmp_path)
    paired = colleague.ohae("compare", "main", "--against", "korcen", "--model", "ngram").stdout
    assert re.search(r"\| ngram \| dev\.auc \|.*\| better, one seed \|", paired)
    colleague.dvc("pull")
    assert colleague.repro() == set()
    assert (tmp_path / SHEET).read_bytes() == (project.folder / SHEET).read_bytes()


def test_a_comment_a_docstring_and_formatting_rerun_nothing_but_code_does(project):
    for path in (*project.folder.glob("src/ohae/**/*.py"), *project.folder.glob("stages/*.py")):
        code = path.read_text(encoding="utf-8")
        path.write_text(code.replace('"""', '"""Reworded. ', code.startswith('"""')) + "\n\n# A comment.\n", "utf-8")
    assert project.stale("dvc.yaml") == set()
    project.append("src/ohae/training/optimiser.py", "CHANGED = True\n")
    assert project.stale("dvc.yaml") == {"train@baseline-0", "train_member@minilm"}
    project.git("checkout", "--", "src", "stages")
    project.run("python", "stages/fingerprint.py")


def test_training_again_gives_the_same_bytes(project):
    assert project.repro("--force", "--single-item", "train@baseline-0") == {"train@baseline-0"}
    assert project.git("status", "--porcelain").stdout == ""


def test_the_studies_run_and_keep_their_models_out_of_dvcs_way(project):
    project.repro("--single-item", *STUDIES)
    added = len(read_records(project.folder / "data/contexts/augment/formal.jsonl")) // 2
    assert project.json("metrics/trials/amounts.json").keys() == {"plain", f"formal, {added}", "note"}
    assert "frozen" in project.text("metrics/comparisons.md")
    project.dvc("checkout")
    project.commit()


def test_each_stage_imports_opens_and_reads_only_what_it_declares(project):
    locks = ["dvc.lock", "experiments/trials/dvc.lock", "experiments/comparisons/dvc.lock"]
    assert undeclared(project.folder, traces(project.traces), locks) == {}
    del project.environment["TEST_TRACE"]


def test_the_manuals_grid_search_shows_each_runs_own_score(project):
    [commands] = re.findall(
        r"```sh\n(dvc exp run .*?)```", (ROOT / "docs/concepts/ensembles.md").read_text("utf-8"), re.DOTALL
    )
    queue, run, show = (shlex.split(line)[1:] for line in commands.replace("\\\n", "").splitlines())
    project.dvc(*queue[: queue.index("-S")], "-S", "members.encoders.minilm.learning_rate=1e-9,0.01")
    project.dvc(*run)
    table = project.dvc(*show, "--csv").stdout.splitlines()
    column = table[0].split(",").index(show[show.index("--sort-by") + 1])
    assert len({line.split(",")[column] for line in table[1:]}) == 3


def test_a_rejected_test_sentence_trains_nothing(project):
    rejected = read_records(project.folder / "data/sets/test/news.jsonl")[0]
    project.append("data/verdicts.tsv", f"{rejected.id}\thateful\tperson\n")
    assert project.repro("save", "package", "member") <= {"sample"}
    project.git("checkout", ".")
    project.dvc("checkout")


def test_a_variants_setting_reruns_that_variant_alone_and_compare_fails_on_the_loss(project):
    project.set({"variants.baseline.train": {"learning_rate": 1e-9}})
    assert project.repro("report") == {
        *("check", "assemble", "release", "evaluate", "report"),
        *(f"{stage}@baseline-0" for stage in ("train", "save", "score")),
    }
    worse = project.ohae("compare", "main", "--fail-on-worse", check=False)
    assert "| variants.baseline.train.learning_rate | – | 1e-09 |" in worse.stdout
    assert re.search(r"\| baseline \| dev\.auc \|.*\| worse, one seed \|", worse.stdout)
    assert worse.returncode == 1


def test_a_misspelt_parameter_stops_the_run_before_any_training(project):
    project.set({"train.epoch": 3})
    failed = project.dvc("repro", check=False)
    assert failed.returncode
    assert "train.epoch is not a parameter" in failed.stderr
    assert "Running stage 'train" not in failed.stdout
