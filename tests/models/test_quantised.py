"""Scoring in 8 bits stays close to full precision. Tracing takes seconds, so the tests share their graphs."""

import logging
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from ohae.errors import OhaeError
from ohae.models.detector import open_detector
from ohae.models.encoder import quantised
from ohae.models.encoder.exported import INPUTS, TokenGraph, open_session
from ohae.models.encoder.int8_graph import quantise_graph
from ohae.models.encoder.tracing import TracingError
from support.tiny import tiny_classifier, tiny_model, tiny_ngram

BLEND = Path(__file__).parents[1] / "releases/0.1/model"
TEXTS = ["우리 동네에 외국인 친구가 이사를 왔다.", "네", "노인 복지관이 문을 열었다", "가 나 다 " * 100]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OHAE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(logging.getLogger("ohae"), "propagate", True)
    return tmp_path / "cache"


def untraceable(*arguments, **options):
    raise TracingError("it was traced")


def int8_product(folder, weights):
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in "xy")
    node = helper.make_node("MatMul", ["x", "w"], ["y"])
    graph = helper.make_graph([node], "product", [x], [y], [numpy_helper.from_array(weights, "w")])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10), folder / "float")
    quantise_graph(folder / "float", folder / "int8")
    return lambda inputs: open_session(folder / "int8", 1).run(None, {"x": inputs})[0]


def test_a_product_is_close_and_an_outlier_blurs_no_other_token(tmp_path):
    random = np.random.default_rng(0)
    weights, inputs = random.normal(0, 0.1, (64, 32)).astype("f"), random.normal(size=(2, 4, 64)).astype("f")
    inputs[0, 0] = 0
    product = int8_product(tmp_path, weights)
    assert product(inputs) == pytest.approx(inputs @ weights, abs=0.04)
    assert product(np.concatenate([inputs, 1000 * inputs]))[:2] == pytest.approx(product(inputs), abs=1e-6)


def test_the_largest_products_do_not_saturate(tmp_path):
    product = int8_product(tmp_path, np.ones((64, 32), "f"))
    assert product(np.ones((1, 4, 64), "f")) == pytest.approx(64, rel=1e-5)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_shared_among_threads_keeps_its_order_and_its_last_tokens(tmp_path, threads):
    inputs = [helper.make_tensor_value_info(name, onnx.TensorProto.INT64, None) for name in INPUTS]
    nodes = [helper.make_node("Mul", INPUTS, ["seen"]), helper.make_node("ReduceSum", ["seen", "axis"], ["sum"])]
    output = helper.make_tensor_value_info("sum", onnx.TensorProto.INT64, None)
    graph = helper.make_graph(nodes, "sum", inputs, [output], [numpy_helper.from_array(np.array([1]), "axis")])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10), tmp_path / "sum")
    ids, mask = np.random.default_rng(0).integers(1, 99, (50, 50)), np.tri(50, dtype=np.int64)
    mask[:, 3] = 0
    assert TokenGraph(tmp_path / "sum", "sum", threads)(ids, mask)[:, 0].tolist() == (ids * mask).sum(axis=1).tolist()


def test_a_blend_and_its_boosted_member_are_traced_once(cache, monkeypatch, caplog):
    exact, rough = (open_detector(BLEND, quantise=choice).margins(TEXTS) for choice in (False, True))
    assert 0 < np.abs(rough - exact).max() < 0.2

    monkeypatch.setattr(quantised, "trace", untraceable)
    assert open_detector(BLEND, quantise=True).margins(TEXTS).tolist() == rough.tolist()
    boosted = [open_detector(BLEND / "members/boosted", quantise=choice).scorer for choice in (False, True)]
    exact, rough = (model.encoder.window_features(TEXTS)[0] for model in boosted)
    assert 0 < np.abs(rough - exact).max() < 0.2
    assert "it was traced" not in caplog.text


def test_a_hugging_face_classifier_is_quantised_even_without_a_cache(tmp_path, cache, caplog):
    cache.touch()
    folder = tiny_classifier(tmp_path / "model")
    exact, rough = open_detector(folder), open_detector(folder, quantise=True)
    assert 1e-5 < np.abs(rough.margins(TEXTS) - exact.margins(TEXTS)).max() < 0.2
    assert np.ptp(rough.margins(["우리 여성 친구", "우리 난민 친구"], [[(3, 5)]] * 2)) < 1e-6
    assert "OHAE_CACHE" in caplog.text


def test_the_cache_follows_the_weights_and_not_the_folder(tmp_path):
    def key(folder, nudge=0):
        model = open_detector(folder).scorer
        next(model.network.parameters()).detach()[0, 0] += nudge
        return quantised._cache_key(model)

    first = tiny_model(tmp_path / "first")
    assert key(first) == key(shutil.copytree(first, tmp_path / "moved")) != key(first, nudge=1e-3)


def test_what_cannot_be_traced_keeps_its_scores_and_says_so(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(quantised, "trace", untraceable)
    folder = tiny_classifier(tmp_path / "model")
    assert open_detector(folder, quantise=True).scores(TEXTS).tolist() == open_detector(folder).scores(TEXTS).tolist()
    assert "full precision, not in 8 bits: it was traced" in caplog.text


def test_t5_is_scored_without_a_traceback(tmp_path):
    shape = {"d_kv": 8, "d_ff": 16, "num_decoder_layers": 1, "num_hidden_layers": 1}
    folder = tiny_classifier(tmp_path / "model", model_type="t5", eos_token_id=3, decoder_start_token_id=0, **shape)
    assert open_detector(folder, quantise=True).scores(TEXTS) == pytest.approx(
        open_detector(folder).scores(TEXTS), abs=0.05
    )


def test_a_model_without_an_encoder_is_refused(tmp_path):
    for model in (tiny_ngram(tmp_path / "model"), lambda texts: [0.5] * len(texts)):
        with pytest.raises(OhaeError, match="no encoder"):
            open_detector(model, quantise=True)
