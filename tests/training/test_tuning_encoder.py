"""`ohae train` where it fine-tunes an encoder."""

from pathlib import Path

import pytest

import ohae
from ohae import OhaeError
from ohae.api.training import train
from ohae.models.combined import Combination, save_combined
from ohae.models.export import export_model
from ohae.models.saved import read_manifest, update_manifest
from ohae.training.mitigation import Mitigation
from ohae.training.mitigations.soc import Soc
from support.tiny import tiny_checkpoint

_STARTS = [f"{who} {when}" for who in "여성 노인 친구 우리 학생".split() for when in "오늘 어제 아침 저녁".split()]
TEXTS = [f"{start} {word}" for start in _STARTS for word in ("멍청이", "좋아요")]
LABELS = [1, 0] * len(_STARTS)
QUICK = {"epochs": 8, "learning_rate": 0.01}


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return tiny_checkpoint(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture(scope="module")
def tuned(checkpoint, tmp_path_factory):
    return train(TEXTS, LABELS, start=checkpoint, output=tmp_path_factory.mktemp("members") / "encoder", settings=QUICK)


@pytest.fixture
def blend(tuned, tmp_path):
    combination = Combination(task="hate", rule="logits", weights={"encoder": 1})
    save_combined(tmp_path / "blend", [combination], Path(tuned.name).parent)
    update_manifest(tmp_path / "blend", block=["금칙어"])
    return tmp_path / "blend"


def test_a_checkpoint_learns_the_labels_and_has_no_figures_before(tuned):
    assert (tuned.before, tuned.after.rows, tuned.after.auc) == (None, 8, 1)
    assert [row.label for row in ohae.load(tuned.name).predict(TEXTS[:2])] == ["hate", "not_hate"]


def test_a_blend_is_measured_whole_and_its_encoder_is_fine_tuned(blend, tmp_path):
    model = train(TEXTS, LABELS, start=blend, output=tmp_path / "model", settings=QUICK)
    assert (model.before.auc, model.after.auc) == (1, 1)
    assert (read_manifest(tmp_path / "model").kind, read_manifest(tmp_path / "model").block) == ("encoder", ("금칙어",))


def test_with_its_weights_kept_a_blend_takes_a_single_correction(blend, tmp_path):
    texts = ["뿌꾸족 좋아요", *TEXTS[:2]]
    assert [row.label for row in ohae.load(blend).predict(texts)] == ["not_hate", "hate", "not_hate"]
    model = train(texts[:1], [1], start=blend, keep_weights=True)
    assert [row.label for row in model.predict(texts)] == ["hate", "hate", "not_hate"]
    model.save(tmp_path / "model")
    export_model(tmp_path / "model", tmp_path / "export")
    assert read_manifest(tmp_path / "export/members/start/members/encoder").kind == "exported"
    assert [row.label for row in ohae.load(tmp_path / "export").predict(texts)] == ["hate", "hate", "not_hate"]


def test_a_notebooks_own_mitigation_changes_the_rows_and_sees_each_step(checkpoint):
    seen = []

    class Reversed(Mitigation):
        def rows(self, records, resources, rng):
            seen.append((len(records), resources.keywords.lists["mine"], resources.domains["news"][0].text))
            return [record.labelled(hate=not record.labels["hate"]) for record in records]

        def penalty(self, step):
            seen.append(len(step.records))
            return 0.0

    resources = {"keywords": {"mine": ["학생"]}, "domains": {"news": ["비가 온다"]}}
    model = train(TEXTS, LABELS, start=checkpoint, settings=QUICK, mitigations=[Reversed()], **resources)
    assert seen == [(32, ["학생"], "비가 온다"), *[16] * 16]
    assert model.after.auc == 0


def test_soc_gets_contexts_for_its_keywords(checkpoint, tmp_path):
    penalties = []

    class Watched(Soc):
        def penalty(self, step):
            penalties.append(super().penalty(step))
            return penalties[-1]

    soc = Watched(keywords="identity", alpha=1, occurrences=2)
    train(TEXTS, LABELS, start=checkpoint, output=tmp_path, settings={"epochs": 1}, mitigations=[soc])
    assert any(penalty != 0 for penalty in penalties)
    assert (tmp_path / "sampler").is_dir()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": [1] * 40}, "only one class"),
        ({"hold_out": 0}, "hold out rows of both classes"),
        ({"settings": {"epoch": 1}}, "epoch: there is no such setting"),
        ({"mitigations": ["soc"]}, "instances of Mitigation"),
        ({"mitigations": [Soc(keywords="mine", alpha=1, occurrences=2)]}, "needs the keyword list 'mine'"),
        ({"keywords": ["학생"]}, "lists of strings by name"),
        ({"keep_weights": True}, "can only be fine-tuned"),
    ],
)
def test_a_mistake_is_named(checkpoint, arguments, message):
    with pytest.raises(OhaeError, match=message):
        train(**{"texts": TEXTS, "labels": LABELS, "start": checkpoint} | arguments)
