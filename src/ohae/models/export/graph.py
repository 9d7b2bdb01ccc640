"""An encoder and one task's head as an ONNX graph."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
import torch
from torch import nn

from ohae.errors import OhaeError
from ohae.models.encoder import EncoderClassifier

_INPUTS = ["input_ids", "attention_mask"]
# Each has padding, and they differ in both dimensions.
_TRACED = ["오늘 날씨가 좋다", "네"]
_CHECKED = ["우리 가족은 주말마다 공원에 갑니다 " * 50, "좋아요", "친구와 영화를 봤다"]
_TOLERANCE = 1e-4


class _OneTask(nn.Module):
    def __init__(self, model: EncoderClassifier, task: str, hateful: Sequence[int]) -> None:
        super().__init__()
        self.network = model.network
        self.columns = model.columns[task]
        self.hateful = torch.tensor([float(column in hateful) for column in range(len(model.tasks[task]))])

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits = self.network(ids, mask)[:, self.columns]
        return logits, (logits.softmax(dim=1) * self.hateful).sum(dim=1)


def write_graph(model: EncoderClassifier, task: str, hateful: Sequence[int], path: Path) -> None:
    """Moves the model to the CPU, so that the graph is the same wherever it was made."""
    cpu = model.device = torch.device("cpu")
    module = _OneTask(model, task, hateful).to(cpu).eval()
    traced, checked = (model.encoder.pad(model.encoder.truncated(texts), cpu) for texts in (_TRACED, _CHECKED))
    family = model.network.transformer.config.model_type
    try:
        _trace(module, traced, path)
    except torch.onnx.OnnxExporterError as error:
        raise OhaeError(f"cannot export this {family} encoder: PyTorch cannot translate it to ONNX") from error

    # Tracing can fix a length or a branch without saying so.
    session = onnxruntime.InferenceSession(path.read_bytes(), providers=["CPUExecutionProvider"])
    [scores] = session.run(["score"], {name: tensor.numpy() for name, tensor in zip(_INPUTS, checked, strict=True)})
    with torch.inference_mode():
        if not np.allclose(scores, module(*checked)[1].numpy(), rtol=0, atol=_TOLERANCE):
            raise OhaeError(f"cannot export this {family} encoder: as ONNX it gives other scores")


def _trace(module: nn.Module, example: tuple[torch.Tensor, torch.Tensor], path: Path) -> None:
    # The exporter's warnings are about its own internals and about torchvision.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            example,
            input_names=_INPUTS,
            output_names=["logits", "score"],
            dynamic_shapes=[{0: "texts", 1: "tokens"}] * len(_INPUTS),
            verbose=False,
        )
    assert program is not None
    # Each node carries a stack trace, with the paths of whoever exported it.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.save(path, external_data=False)
