"""Transformers' model in 8 bits, in the two usual ways, and without the overhead of its pipeline."""

import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from onnx import TensorProto
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.stock import Batched, at_best_batch_size
from ohae.models.encoder.exported import INPUTS

Forward = Callable[[torch.Tensor, torch.Tensor], Any]
_UNTYPED_IS_FLOAT = {"DefaultTensorType": TensorProto.FLOAT}


def best_int8(encoder: Path) -> dict[str, Batched]:
    """On a prepared encoder, which does the stock one's arithmetic but is far quicker to export."""
    model = AutoModelForSequenceClassification.from_pretrained(encoder, attn_implementation="eager").eval()
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    example = tokenizer(["오늘 날씨가 좋다", "네"], padding=True, return_tensors="pt")
    with warnings.catch_warnings(action="ignore"):
        in_pytorch = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})
        forwards: dict[str, list[Forward]] = {
            "onnxruntime": _under_onnx_runtime(model, [example[name] for name in INPUTS]),
            "pytorch": [_Logits(in_pytorch)],
        }
    return {
        name: at_best_batch_size(*(partial(_classify, tokenizer, forward) for forward in ways))
        for name, ways in forwards.items()
    }


def _under_onnx_runtime(model: Any, example: list[torch.Tensor]) -> list[Forward]:
    """With and without the fusions of ONNX Runtime's optimiser for Transformers, since some are slower on a CPU."""
    with TemporaryDirectory() as folder:
        exported, fused, quantised = (Path(folder, f"{name}.onnx") for name in ("exported", "fused", "quantised"))
        axes = {name: {0: "texts", 1: "tokens"} for name in INPUTS}
        torch.onnx.export(
            _Logits(model).eval(), tuple(example), exported, input_names=INPUTS, dynamic_axes=axes, dynamo=False
        )
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read on import.
        from onnxruntime import InferenceSession, SessionOptions  # type: ignore[import-untyped]
        from onnxruntime.quantization import quantize_dynamic  # type: ignore[import-untyped]
        from onnxruntime.transformers.optimizer import optimize_model  # type: ignore[import-untyped]

        heads, width = model.config.num_attention_heads, model.config.hidden_size
        optimize_model(str(exported), "bert", heads, width).save_model_to_file(str(fused))
        options = SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Left spinning, its threads would slow whichever side has the next turn.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        sessions = []
        for graph in (fused, exported):
            quantize_dynamic(graph, quantised, ["MatMul", "Attention"], extra_options=_UNTYPED_IS_FLOAT)
            sessions.append(InferenceSession(quantised, options, providers=["CPUExecutionProvider"]))

    def run(session: Any, *inputs: torch.Tensor) -> Any:
        return session.run(None, {name: tensor.numpy() for name, tensor in zip(INPUTS, inputs, strict=True)})[0]

    return [partial(run, session) for session in sessions]


class _Logits(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).logits


def _classify(tokenizer: Any, forward: Forward, texts: list[str], batch_size: int) -> list[float]:
    scores = []
    with torch.inference_mode():
        for first in range(0, len(texts), batch_size):
            batch = tokenizer(texts[first : first + batch_size], padding=True, return_tensors="pt")
            scores += torch.as_tensor(forward(*(batch[name] for name in INPUTS))).softmax(dim=1)[:, 1].tolist()
    return scores
