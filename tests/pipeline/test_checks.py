"""What `check` refuses in params.yaml, and how it says so."""

import copy
import re
import shutil
import sys
from fnmatch import fnmatchcase
from functools import reduce
from operator import getitem

import pytest
from ruamel.yaml import YAML

from ohae.errors import OhaeError
from ohae.pipeline import params_file
from ohae.pipeline.checks import check_trials, checked_parameters
from support.project import ROOT, Project

DEFAULTS = YAML(typ="safe").load(ROOT / "params.yaml")
OWN = {"use": "labelled", "path": "params.yaml", "label": "label", "hate": 1, "not_hate": 0}
LINES = {"use": "news", "path": "params.yaml"}
SWAP_IN = "trials.methods.swap_in.swap_in"


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture
def refusal(project, monkeypatch):
    """What the checks say once keys are set, or None. The file is not written, since parsing it takes most time."""

    def said(changes, trials=False):
        given = copy.deepcopy(DEFAULTS)
        for key, value in changes.items():
            *parents, last = key.split(".")
            reduce(getitem, parents, given)[last] = value
        monkeypatch.setattr(params_file, "read_yaml", lambda _: given)
        try:
            parameters = checked_parameters()
            return check_trials(parameters) if trials else None
        except OhaeError as error:
            assert "\n" not in str(error)
            return str(error)

    return said


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"train.learnig_rate": 0.1}, "train.learnig_rate is not a parameter"),
        ({"variants.aug_ugt.augment": ["utg"]}, "variants.aug_ugt.augment: utg is unknown"),
        ({"variants.packaged": {}}, "variants: the name packaged is reserved"),
        ({"domains.contrast": {"max_documents": None}}, "domains: the name contrast is reserved"),
        ({"sources.files.behaviours": OWN | {"use": "supplementary"}}, "the name behaviours is reserved"),
        ({"sources.files.unseen_keywords": OWN | {"use": "challenge"}}, "the name unseen_keywords is reserved"),
        ({"members.encoders.minilm.head": "stock"}, "members.encoders.minilm: head: stock needs pooling: cls"),
        ({"sources.published.park.use": "supplementary"}, "sources.published.park.use: park has no labels"),
        ({"sources.files.ours": OWN}, "set prepare.own_mapping and prepare.mapping both to targeted"),
        ({"sources.files.ours": OWN, "sources.published.beep.use": "unlabelled"}, "`ohae preset own` drops them"),
        ({"sources.files.ours": LINES | {"encoding": "cp494"}}, "sources.files.ours.encoding: cp494 is not an"),
        ({"sources.files.ours": LINES | {"encoding": "hex"}}, "sources.files.ours.encoding: hex is not an"),
        ({"sources.files.ours": LINES | {"path": "a.csv"}}, "sources.files.ours.path: a.csv does not exist"),
        ({"sources.files.ours": {"use": "news"}}, "sources.files.ours.path: Field required"),
        ({f"{SWAP_IN}.amounts": {"convesation": 10}}, f"{SWAP_IN}.amounts: convesation is unknown"),
        ({f"{SWAP_IN}.slots.people.keywords": ["베트남인"]}, f"{SWAP_IN}.slots.people.keywords targets 베트남"),
        ({"keywords.unseen": ["난민"]}, "keywords.unseen: keywords.identity targets 난민"),
        ({"keywords.unseen": ["남편"]}, "keywords.unseen: the published PMI list targets 남편"),
        ({"keywords.identity": []}, "keywords.identity: "),
        ({"variants.baseline.auxiliary": {"tags": ["hat"]}}, "variants.baseline.auxiliary.tags: hat is unknown"),
        ({"variants.baseline.outputs": ["hate", "toxc"]}, "variants.baseline.outputs: toxc is unknown"),
        ({"variants.soc_id.train": {"frozen": True}}, "variants.soc_id.soc: it needs train.frozen: false"),
        ({"release.packaged.recipe.ear": {"alpha": 1}}, "release.packaged.recipe.ear: this recipe takes only"),
        ({"release.packaged.recipe.augment": ["ugt"]}, "release.packaged.recipe.augment: this recipe takes only"),
        ({"variants.baseline.weigh": {"sources": {"bep": 2}}}, "variants.baseline.weigh.sources: bep is unknown"),
        ({"release.packaged.recipe.graded.weights": {"bep": 2}}, "recipe.graded.weights: bep is unknown"),
        ({"release.blend.linear": {}}, "release.blend.linear is not a parameter"),
        ({"encoders.minilm4.layers": 99}, "encoders.minilm4.layers: it is 99, but"),
        ({"split.valid_share": 0.5}, "split: test_share and valid_share must add up to less than 1"),
    ],
)
def test_a_bad_parameter_is_refused_by_its_key(refusal, change, message):
    assert message in refusal(change)


def test_a_local_checkpoints_layers_are_read_from_its_config(project, refusal):
    project.append("config.json", '{"num_hidden_layers": 3}')
    assert refusal({"encoders.minilm4": {"checkpoint": ".", "layers": 3}}) is None
    assert "layers: it is 4, but . has 3" in refusal({"encoders.minilm4.checkpoint": "."})


def test_the_default_run_does_not_mind_a_trial_that_it_cannot_run(refusal):
    assert refusal({"trials.amounts.pools": ["removed"]}) is None
    assert "trials.amounts.pools: removed is unknown" in refusal({"trials.amounts.pools": ["removed"]}, trials=True)


def keys_and_values(block, parents=()):
    for key, value in block.items():
        yield ".".join([*parents, key]), value
        if isinstance(value, dict):
            yield from keys_and_values(value, (*parents, key))


def matches(key, patterns):
    return any(fnmatchcase(key, pattern) for pattern in patterns.split())


FREE_TEXT = """note launcher scrape.user_agent *.checkpoint explain.caption explain.sentences.* *.endings *.endings.*
keywords.identity keywords.unseen *.derogatory keywords.exceptions.* *.slots.* audit.kinds.*"""
FREE_NAMES = "keywords.exceptions restyled.endings explain.sentences audit.kinds *.slots"
OPEN_BLOCKS = "variants trials.methods encoders members.encoders members.boosted members.ngrams comparisons.rows"
OPEN_BLOCKS += " compared members.graded"


def spoiled(key, value):
    """Wrong values for a key, from what kind of value it has."""
    if isinstance(value, dict):
        if value and not matches(key, f"{FREE_NAMES} {OPEN_BLOCKS}"):
            yield value | {"nothing": next(iter(value.values()))}
    elif isinstance(value, list):
        yield from ([*value, wrong] for each in value[:1] for wrong in spoiled(key, each))
    elif isinstance(value, str):
        yield 7.5j if matches(key, FREE_TEXT) else "nothing"
    elif isinstance(value, bool) or value is None:
        yield [[]]
    else:
        yield from (True, float("nan") if key.startswith("release.rule.") else -1)


def test_spoiling_any_one_key_is_refused_by_that_key(refusal):
    assert refusal({}, trials=True) is None
    tried, missed = 0, {}
    for key, value in keys_and_values(DEFAULTS):
        for wrong in spoiled(key, value):
            said, tried = (refusal({key: wrong}, trials=True) or "").replace(": ", "."), tried + 1
            # A rule on several keys names their block, and the key or the value within it.
            block, _, last = key.rpartition(".")
            if not (key in said or (block and block in said and (last in said or "nothing" in said))):
                missed[f"{key} = {wrong}"[:200]] = said
    assert tried > 500
    assert not missed, "\n".join(f"{change}: {said}" for change, said in missed.items())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("note: a\n\tseeds: [0]\n", "line 2: a tab cannot indent YAML"),
        ("note: a\nseeds: [0]\nnote: b\n", "line 3: found duplicate key"),
        ("note: a\nseeds: [0\nlauncher: python\ntrain: {}\n", "line 2: "),
        ("", "Input should be a valid dictionary"),
    ],
)
def test_a_file_that_is_no_yaml_mapping_is_refused(project, text, message):
    (project.folder / "params.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(OhaeError, match=message):
        checked_parameters()


PLUGIN = "from ohae.training.mitigation import Mitigation\n\nclass MyMethod(Mitigation):\n    alpha: float\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import math\ndef (\n", r"my_method.file: my.py, line 2: invalid syntax"),
        ("\nimport absent\n", r"my_method.file: my.py, line 2: ModuleNotFoundError: No module named 'absent'"),
        (
            "def f():\n    raise ValueError('two\\nlines')\nf()\n",
            r"my_method.file: my.py, line 2: ValueError: two lines",
        ),
        ("raise SystemExit(0)", r"my_method.file: my.py, line 1: SystemExit"),
        ("class Other: ...", r"my_method.file: my.py has no class MyMethod\(Mitigation\)"),
        (PLUGIN, r"my_method.alpha: Field required"),
        (None, r"my_method.file: my.py does not exist"),
    ],
)
def test_a_broken_plug_in_is_refused_by_its_key_and_line(project, refusal, code, message):
    if code:
        project.append("my.py", code)
    assert re.match(
        f"params.yaml: variants.mine.{message}", refusal({"variants.mine": {"my_method": {"file": "my.py"}}})
    )


def test_a_plug_in_may_supply_outputs_and_tags_of_its_own(project, refusal):
    project.append("my.py", PLUGIN)
    variant = {"outputs": ["hate", "spam"], "my_method": {"file": "my.py", "alpha": 1}, "auxiliary": {"tags": ["mood"]}}
    assert refusal({"variants.mine": variant}) is None


def test_the_stage_fails_in_one_line_with_status_2(project):
    project.set({"train.epochs": True})
    done = project.run(sys.executable, ROOT / "stages/check.py", check=False)
    assert (done.returncode, done.stderr) == (
        2,
        "error: params.yaml: train.epochs: Input should be a number, not true or false\n",
    )
