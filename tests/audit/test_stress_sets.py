"""The stress test outside a project and inside one, with the sample corpus in place of the published ones."""

import runpy
import shutil
from collections import Counter
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import ohae
from ohae.auditing import standalone, stress_sets
from ohae.auditing.stress_sets import StressSets
from ohae.cache import cache_folder, cached
from ohae.corpora.keywords import KeywordLists, standard_keywords
from ohae.corpora.own import FileSource, read_file_source
from ohae.corpora.records import Record, read_records, write_records
from ohae.corpora.review.verdicts import Verdict, write_verdicts
from ohae.corpora.splits import sentences as documents
from ohae.files import read_json, write_text
from support.tiny import tiny_ngram

ROOT = Path(__file__).parents[2]
DOMAINS = ("petition", "news", "conversation")
FILES = {"petitions": "petition", "wikinews": "news", "chatbot": "conversation", "klue": "reviews"}
BOATS = [f"항구에 돛단배 {n}척이 들어왔다." for n in range(12)]


def made_up(name, *_):
    if name == "beep":
        tags = {task: task for task in ("gender", "bias", "hate")}
        return read_file_source(name, FileSource(path=ROOT / "data/sample/comments.tsv", use="labelled", tags=tags))
    lines = {"ntrex": BOATS, "kodoli": made_up_lines("news")[:20]}.get(name, [])
    lines = made_up_lines(FILES[name]) if name in FILES else lines
    return (Record(name, str(number), line) for number, line in enumerate(lines))


def made_up_lines(name):
    return (ROOT / f"data/sample/{name}.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture
def calls(monkeypatch):
    """Counts the fetches and the texts that are split. Each is one sentence, which saves loading kss."""
    counts = Counter()
    monkeypatch.setattr(stress_sets, "fetch", lambda name, *_, **__: counts.update(["fetch"]) or made_up(name))
    monkeypatch.setattr(documents, "split_sentences", lambda text: counts.update(["split"]) or [text])
    return counts


@pytest.fixture
def template(tmp_path, monkeypatch, calls):
    folder = tmp_path / "template"
    write_verdicts(folder / "data/verdicts.tsv", {})
    shutil.copy(ROOT / "params.yaml", folder)
    change(folder, note="A TRIAL RUN", seeds=[3, 4])
    change(folder, bootstrap={"resamples": 20, "seed": 0})
    yaml = YAML()
    quick = yaml.load(stress_sets.SETTINGS) | {"bootstrap": {"resamples": 20, "seed": 0}}
    change(folder, sample=quick["sample"])
    yaml.dump(quick, tmp_path / "stress_test.yaml")
    monkeypatch.setattr(stress_sets, "SETTINGS", tmp_path / "stress_test.yaml")
    monkeypatch.setattr(stress_sets, "VERDICTS", folder / "data/verdicts.tsv")
    monkeypatch.setattr(standalone, "_FEWEST_TO_CATCH", 1)
    return folder


@pytest.fixture
def stage(template, monkeypatch):
    """Runs a stage's script in the template, as far as the drawn sets."""
    monkeypatch.chdir(template)

    def run(name, *arguments):
        runpy.run_path(str(ROOT / f"stages/{name}.py"))["main"](*arguments)

    write_text(Path("data/note.txt"), "A TRIAL RUN")
    for name in YAML().load(template / "params.yaml")["sources"]["published"]:
        write_records(Path(f"data/sources/published/{name}.jsonl"), made_up(name))
    for step in ("gather", "prepare", "sentences", "split", "sample"):
        run(step)
    return run


def change(template, **blocks):
    yaml = YAML()
    yaml.dump({**yaml.load(template / "params.yaml"), **blocks}, template / "params.yaml")


def drawn(template):
    sets = StressSets()
    return sets.harmless(standard_keywords())


def test_the_sets_are_those_that_the_pipeline_draws(template, stage):
    sets = StressSets()
    assert standard_keywords() == KeywordLists.load(Path("data/keywords.json"))
    assert sets.dev() == read_records(Path("data/comments/dev.jsonl"))
    assert drawn(template) == {domain: read_records(Path(f"data/sets/test/{domain}.jsonl")) for domain in DOMAINS}
    assert all(drawn(template).values())
    assert read_json(Path("metrics/data/split.json"))["news"]["test"]["shared_documents"]


def test_the_pipelines_page_has_the_figures_of_ohae_audit(template, stage):
    change(template, variants={"baseline": {}})
    for folder, logits in (("models/release", "release"), ("trained/variants/baseline/3/model", "variants/baseline/3")):
        model = tiny_ngram(Path("data", folder))
        stage("score", model, f"data/logits/{logits}")
    stage("audit")
    baseline, release = read_json(Path("data/report/audit.json"))["stress_test"]["models"]
    assert (baseline["name"], release["name"]) == ("baseline", "release")
    (alone,) = ohae.audit(model).as_dict()["stress_test"]["models"]
    assert [baseline[key] for key in ("sets", "keywords")] == [alone[key] for key in ("sets", "keywords")]
    assert "A TRIAL RUN" in Path("data/report/audit.html").read_text(encoding="utf-8")


def test_new_verdicts_and_keywords_repeat_only_the_drawing(template, calls):
    rejected, kept, *_ = drawn(template)["news"]
    calls.clear()
    verdicts = {rejected.id: Verdict("hateful", "model"), kept.id: Verdict("harmless", "person")}
    write_verdicts(template / "data/verdicts.tsv", verdicts)
    reviewers = {record.id: record.tags["reviewed_by"] for record in drawn(template)["news"]}
    assert rejected.id not in reviewers
    assert reviewers[kept.id] == "person"
    sets = StressSets()
    assert sets.harmless(KeywordLists(lists={"boats": ["돛단배"]}, exceptions={}))["news"]
    assert not calls


def test_the_packaged_models_pool_holds_no_document_of_the_stress_test():
    project, ours = YAML().load(ROOT / "params.yaml")["split"], StressSets().parameters.split
    assert (project["seed"], project["test_share"]) == (ours.seed, ours.test_share)


def test_own_keywords_get_an_unreviewed_set_and_leave_the_others_alone(template, flagging):
    audit = ohae.audit(flagging("돛단배"), keywords=["돛단배"])
    sets, (model,) = audit.stress_test["sets"], audit.stress_test["models"]
    natural = {name: sum(row.tags["origin"] == "natural" for row in rows) for name, rows in drawn(template).items()}
    assert {name: sets[name]["rows"] for name in DOMAINS} == natural
    rates = {name: found["fpr"]["value"] for name, found in model["sets"].items()}
    assert rates == {**dict.fromkeys(DOMAINS, 0), "conversation_substituted": 0, "your_keywords": 1}
    assert f"{sets['your_keywords']['rows']} in your keywords" in audit.summary().partition("unreviewed")[2]
    assert len(audit.above(0.5)) == 1


def test_a_users_comments_lead_the_page_and_decide_the_gate(template, table, flagging, tmp_path):
    audit = ohae.audit(flagging("다"), data=table(["안녕"], ["밉다"]), stress_test=True)
    audit.write_html(tmp_path / "audit.html")
    page = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert page.index("flags 0% of your harmless comments") < page.index("a stress test, not the rate on your site")
    assert audit.stress_test["models"][0]["fpr"]["value"] > 0.5
    assert audit.above(0.5) == []


def test_an_interrupted_entry_never_passes_as_whole():
    def interrupted(folder):
        (folder / "first").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("entry", 1, interrupted)
    entry = cached("entry", 1, lambda folder: (folder / "second").touch())
    assert [path.name for path in entry.iterdir()] == ["second"]
    assert cached("entry", 1, interrupted) == entry
    assert entry.parent == cache_folder()
