"""Scoring in bf16, which is emulated where the processor lacks it."""

import numpy as np
import pytest

from ohae.models.detector import open_detector
from ohae.models.encoder import scorer
from ohae.models.export import export_model
from ohae.models.saved import read_manifest, update_manifest
from support.tiny import tiny_checkpoint, tiny_model

TEXTS = ["오늘 친구와 여자 배구를 봤다", "네", "가 나 다 " * 300, "우리 난민 친구", "우리 여성 친구", "ㅋㅋ"]
HIDDEN = [[(3, 5)], [], [(0, 9)], [(3, 5)], [(3, 5)], []]


@pytest.fixture(autouse=True)
def quick_bf16(monkeypatch):
    monkeypatch.setattr(scorer, "has_fast_bf16", lambda device: True)
    monkeypatch.setattr(scorer, "best_device", lambda: scorer.torch.device("cpu"))


@pytest.mark.parametrize(
    ("family", "pooling"), [("bert", "mean"), ("electra", "cls"), ("roberta", "cls"), ("xlm-roberta", "mean")]
)
def test_scores_are_close_to_fp32s_and_do_not_depend_on_the_batch(tmp_path, family, pooling):
    folder = tiny_model(tmp_path / "model", pooling=pooling, checkpoint=tiny_checkpoint(tmp_path / "start", family))
    exact = open_detector(folder).margins(TEXTS, HIDDEN)
    update_manifest(folder, precision="bf16")
    model = open_detector(folder)
    together = model.margins(TEXTS, HIDDEN)
    assert 1e-5 < np.abs(together - exact).max() < 0.1
    alone = [model.margins([text], [spans])[0] for text, spans in zip(TEXTS, HIDDEN, strict=True)]
    assert together == pytest.approx(alone, abs=1e-6)
    assert together[3] == pytest.approx(together[4], abs=1e-6)


def test_a_wide_encoder_is_saved_for_bf16_and_exported_in_fp32(tmp_path, monkeypatch):
    exact = open_detector(tiny_model(tmp_path / "narrow")).margins(TEXTS)
    monkeypatch.setattr(scorer, "_NARROWEST_IN_BF16", 16)
    assert read_manifest(tiny_model(tmp_path / "wide")).precision == "bf16"
    export_model(tmp_path / "wide", tmp_path / "export")
    assert open_detector(tmp_path / "export").margins(TEXTS) == pytest.approx(exact, abs=1e-4)
