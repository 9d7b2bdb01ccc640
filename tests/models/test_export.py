import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast, pipeline
from typer.testing import CliRunner

import ohae
from ohae.cli.main import app
from ohae.corpora.tasks import beep_heads
from ohae.models import export
from ohae.models.detector import open_detector
from ohae.models.encoder import tracing
from ohae.models.encoder.export import Head, write_tokenizer, write_transformers_model
from ohae.models.encoder.exported import open_session
from ohae.models.encoder.tokens import TextEncoder
from ohae.models.levels import OutputSettings
from ohae.models.loading import load_scorer
from ohae.models.saved import set_outputs, update_manifest, write_manifest
from support.checkpoints import BUILDERS, prepared
from support.tiny import tiny_checkpoint, tiny_classifier, tiny_model

RELEASED = Path(__file__).parents[1] / "releases/0.1/model"
CASES = (Path(__file__).parents[1] / "cases/texts.jsonl").read_text(encoding="utf-8").splitlines()
# No tokenizer takes a lone surrogate, and `predict` gives an empty text no score.
TEXTS = [text for text in (json.loads(line)["text"] for line in CASES) if text.strip() and "\ud83d" not in text]
TEXTS += ["<pad><s>가<unk></s><mask>☃<pad>☃ [PAD][CLS]", "\ufeff\u200b여자\t\x01배구\r\n", "ᄀ\u200bᅡ ＜pad＞"]


def predicted(model, **options):
    return pytest.approx([row.score for row in ohae.load(model, **options).predict(TEXTS)], abs=1e-5)


def by_onnx(folder, output="score"):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding()
    rows = tokenizer.encode_batch(TEXTS)
    inputs = {"input_ids": [row.ids for row in rows], "attention_mask": [row.attention_mask for row in rows]}
    return open_session(folder / "model.onnx", 1).run([output], inputs)[0].tolist()


def by_pipeline(folder, label):
    answers = pipeline("text-classification", str(folder), top_k=None, device="cpu")(TEXTS, batch_size=4)
    return [entry["score"] for answer in answers for entry in answer if entry["label"] == label]


def test_the_stock_head_scores_alike_in_onnx_and_transformers(tmp_path):
    model, target = tiny_model(tmp_path / "model", beep_heads(["gender", "bias"]), head="stock"), tmp_path / "out"
    (model / "README.md").write_text("# The card\n", encoding="utf-8")
    target.mkdir()
    (target / "notes.txt").write_text("mine", encoding="utf-8")
    result = CliRunner().invoke(app, ["export", str(model), str(target), "--task", "bias", "--hate-label", "others"])
    assert (result.exit_code, result.stdout) == (0, "")

    expected = predicted(model, task="bias", hate_labels=["others"])
    assert by_onnx(target) == expected
    assert by_pipeline(target, "others") == expected
    assert [row.score for row in ohae.load(target, hate_labels=["others"]).predict(TEXTS)] == expected
    assert (target / "notes.txt").read_text(encoding="utf-8") == "mine"
    assert (target / "README.md").read_text(encoding="utf-8").startswith("# The card\n")
    assert b"network.py" not in (target / "model.onnx").read_bytes()


def test_a_large_model_with_another_head_is_exported_as_onnx_with_every_output(tmp_path, monkeypatch):
    monkeypatch.setattr(tracing, "_LARGEST_INLINE_BYTES", 0)
    checkpoint, target = BUILDERS["multilingual"](tmp_path / "checkpoint"), tmp_path / "out"
    tasks = ("hate", "toxic")
    model = tiny_model(tmp_path / "model", tasks, head="two_layer", pooling="mean", checkpoint=checkpoint)
    set_outputs(
        model,
        {"hate": OutputSettings(slope=3, intercept=1), "toxic": OutputSettings(slope=2, intercept=-1, threshold=0.25)},
    )
    assert "model.onnx.data" in export.export_model(model, target, task="toxic")

    hate, toxic = np.transpose(by_onnx(target, "scores")).tolist()
    assert hate == predicted(model)
    assert toxic == by_onnx(target) == predicted(model, task="toxic")
    assert softmax(by_onnx(target, "logits"), axis=1)[:, 1] == pytest.approx(toxic, abs=1e-6)
    metadata = open_session(target / "model.onnx", 1).get_modelmeta().custom_metadata_map
    assert (json.loads(metadata["outputs"]), json.loads(metadata["thresholds"])) == (["hate", "toxic"], [0.5, 0.25])
    assert "`hate` (0.5), `toxic` (0.25)" in (target / "README.md").read_text(encoding="utf-8")
    assert not (target / "config.json").exists()

    source, exported = (open_detector(folder) for folder in (model, target))
    hidden = [[(1, 3)]] * len(TEXTS)
    assert exported.margins(TEXTS, hidden) == pytest.approx(source.margins(TEXTS, hidden), abs=1e-4)


@pytest.mark.parametrize("model_type", ["electra", "roberta", "xlm-roberta"])
def test_every_stock_head_loads_in_transformers(tmp_path, model_type):
    folder = tiny_model(tmp_path / "model", head="stock", checkpoint=tiny_checkpoint(tmp_path / "start", model_type))
    model, calibration = load_scorer(folder), OutputSettings(slope=2, intercept=-1)
    set_outputs(folder, {"hate": calibration})
    write_transformers_model(model, Head("hate", [1], calibration), tmp_path / "out")
    write_tokenizer(model.encoder, tmp_path / "out")
    assert by_pipeline(tmp_path / "out", "hate") == predicted(folder)


@pytest.mark.parametrize("kind", ["klue_bert", "soongsil", "kobert", "multilingual"])
def test_the_exported_tokenizer_reads_raw_text_as_ohae_does(tmp_path, kind):
    original = PreTrainedTokenizerFast.from_pretrained(prepared(kind, tmp_path))
    encoder = TextEncoder(original, 128)
    write_tokenizer(encoder, tmp_path / "out")
    expected = [row.ids for row in encoder.truncated(TEXTS)]

    assert [
        row.ids for row in Tokenizer.from_file(str(tmp_path / "out/tokenizer.json")).encode_batch(TEXTS)
    ] == expected
    assert AutoTokenizer.from_pretrained(tmp_path / "out")(TEXTS)["input_ids"] == expected
    assert original(TEXTS)["input_ids"] != expected


def test_what_cannot_be_exported_is_refused_by_name(tmp_path):
    def refusal(model):
        with pytest.raises(ohae.OhaeError) as raised:
            export.export_model(model, tmp_path / "out")
        assert str(model) in str(raised.value)
        assert not (tmp_path / "out").exists()
        return str(raised.value)

    assert "not a saved ohae model" in refusal(tiny_classifier(tmp_path / "theirs"))
    assert "has a member, boosted, that has XGBoost trees" in refusal(RELEASED)
    assert f"{RELEASED / 'members/encoder'} or {RELEASED / 'members/ngram'} exports" in refusal(RELEASED)
    write_manifest(tmp_path / "small", "hashed", ["hate"])
    assert "needs no export: it is a hashed model" in refusal(tmp_path / "small")


def test_a_users_file_is_never_overwritten(tmp_path):
    model, theirs = tiny_model(tmp_path / "model"), tmp_path / "out/README.md"
    theirs.parent.mkdir()
    theirs.write_text("mine", encoding="utf-8")
    with pytest.raises(ohae.OhaeError, match=r"already has README\.md"):
        export.export_model(model, theirs.parent)
    with pytest.raises(ohae.OhaeError, match="is a file"):
        export.export_model(model, theirs)
    assert [path.read_text(encoding="utf-8") for path in theirs.parent.iterdir()] == ["mine"]


def test_a_card_in_another_encoding_is_named(tmp_path):
    (tiny_model(tmp_path / "model") / "README.md").write_text("# 모델 카드", encoding="cp949")
    with pytest.raises(ohae.OhaeError, match=r"README\.md is not UTF-8"):
        export.export_model(tmp_path / "model", tmp_path / "out")


def test_an_export_keeps_the_models_lists(tmp_path):
    model = tiny_model(tmp_path / "model")
    update_manifest(model, block_as={"spam": ("대출 문의",)})
    export.export_model(model, tmp_path / "out")
    assert "spam" in ohae.load(tmp_path / "out").predict(["대출 문의 주세요"])[0].flags
