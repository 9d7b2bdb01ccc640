import json
from pathlib import Path

import onnxruntime
import pytest
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast, pipeline
from typer.testing import CliRunner

import ohae
from ohae.cli.main import app
from ohae.models import export
from ohae.models.export.stock import write_transformers_model
from ohae.models.export.tokenizer import write_tokenizer
from ohae.models.loading import load_classifier
from ohae.models.tokens import TextEncoder
from support.checkpoints import BUILDERS, prepared
from support.tiny import tiny_checkpoint, tiny_classifier, tiny_model, tiny_ngram

CASES = (Path(__file__).parents[1] / "cases/texts.jsonl").read_text(encoding="utf-8").splitlines()
# No tokenizer takes a lone surrogate, and `predict` gives an empty text no score.
TEXTS = [text for text in (json.loads(line)["text"] for line in CASES) if text.strip() and "\ud83d" not in text]
TEXTS += ["<pad><s>가<unk></s><mask>☃<pad>☃ [PAD][CLS]", "\ufeff\u200b여자\t\x01배구\r\n", "ᄀ\u200bᅡ ＜pad＞"]


def predicted(model, **options):
    return pytest.approx([row.score for row in ohae.load(model, **options).predict(TEXTS)], abs=1e-5)


def by_onnx(folder):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding()
    rows = tokenizer.encode_batch(TEXTS)
    inputs = {"input_ids": [row.ids for row in rows], "attention_mask": [row.attention_mask for row in rows]}
    return onnxruntime.InferenceSession(folder / "model.onnx").run(["score"], inputs)[0].tolist()


def by_pipeline(folder, label):
    answers = pipeline("text-classification", str(folder), top_k=None, device="cpu")(TEXTS, batch_size=4)
    return [entry["score"] for answer in answers for entry in answer if entry["label"] == label]


def test_the_stock_head_scores_alike_in_onnx_and_transformers(tmp_path):
    model, target = tiny_model(tmp_path / "model", ("gender", "bias"), head="stock"), tmp_path / "out"
    (model / "README.md").write_text("# The card\n", encoding="utf-8")
    target.mkdir()
    (target / "notes.txt").write_text("mine", encoding="utf-8")
    result = CliRunner().invoke(app, ["export", str(model), str(target), "--task", "bias", "--hate-label", "others"])
    assert (result.exit_code, result.stdout) == (0, "")

    expected = predicted(model, task="bias", hate_labels=["others"])
    assert by_onnx(target) == expected
    assert by_pipeline(target, "others") == expected
    assert (target / "notes.txt").read_text(encoding="utf-8") == "mine"
    assert (target / "README.md").read_text(encoding="utf-8").startswith("# The card\n")
    assert b"network.py" not in (target / "model.onnx").read_bytes()


def test_another_head_is_exported_as_onnx_alone(tmp_path):
    checkpoint = BUILDERS["multilingual"](tmp_path / "checkpoint")
    model = tiny_model(tmp_path / "model", head="two_layer", pooling="mean", checkpoint=checkpoint)
    export.export_model(model, tmp_path / "out")
    assert by_onnx(tmp_path / "out") == predicted(model)
    assert not (tmp_path / "out/config.json").exists()


@pytest.mark.parametrize("model_type", ["electra", "roberta", "xlm-roberta"])
def test_every_stock_head_loads_in_transformers(tmp_path, model_type):
    folder = tiny_model(tmp_path / "model", head="stock", checkpoint=tiny_checkpoint(tmp_path / "start", model_type))
    model = load_classifier(folder)
    write_transformers_model(model, "binary", tmp_path / "out")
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


@pytest.mark.parametrize(("build", "reason"), [(tiny_ngram, "n-gram"), (tiny_classifier, "not a saved ohae model")])
def test_what_cannot_be_exported_is_refused_by_name(tmp_path, build, reason):
    with pytest.raises(ohae.OhaeError, match=f"cannot export .*ours.*{reason}"):
        export.export_model(build(tmp_path / "ours"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_users_file_is_never_overwritten(tmp_path):
    model, theirs = tiny_model(tmp_path / "model"), tmp_path / "out/README.md"
    theirs.parent.mkdir()
    theirs.write_text("mine", encoding="utf-8")
    with pytest.raises(ohae.OhaeError, match=r"already has README\.md"):
        export.export_model(model, theirs.parent)
    with pytest.raises(ohae.OhaeError, match="is a file"):
        export.export_model(model, theirs)
    assert [path.read_text(encoding="utf-8") for path in theirs.parent.iterdir()] == ["mine"]


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(export.folder, "find_spec", lambda name: name != "onnxscript")
    with pytest.raises(ohae.OhaeError, match=r"needs onnxscript.*ohae\[export\]"):
        export.export_model(tiny_model(tmp_path / "model"), tmp_path / "out")
