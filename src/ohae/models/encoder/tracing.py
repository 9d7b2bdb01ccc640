"""Translating a network that reads token ids into an ONNX graph, and checking the translation."""

import io
import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ohae.models.encoder.exported import INPUTS, open_session
from ohae.models.encoder.tokens import TextEncoder

# Each has padding, and they differ in both dimensions.
_TRACED = ["오늘 날씨가 좋다", "네"]
_CHECKED = ["우리 가족은 주말마다 공원에 갑니다 " * 50, "좋아요", "친구와 영화를 봤다"]
_TOLERANCE = 1e-4
# One ONNX file holds 2 GB at most.
_LARGEST_INLINE_BYTES = 1_500_000_000


class TracingError(Exception):
    """Why a network has no faithful ONNX graph."""


def trace(
    module: nn.Module,
    encoder: TextEncoder,
    outputs: Sequence[str],
    path: Path,
    metadata: Mapping[str, str] | None = None,
    batched: bool = True,
) -> None:
    """Write `module`, which is on the CPU and maps ids and mask to a tuple of `outputs`, to `path`.

    Large weights go beside it, under the same name plus `.data`. A graph that is not `batched` takes one text a run.
    """
    traced, checked = (
        encoder.pad(encoder.truncated(texts if batched else texts[:1]), torch.device("cpu"))
        for texts in (_TRACED, _CHECKED)
    )
    shapes = [{0: "texts", 1: "tokens"} if batched else {1: "tokens"}] * len(INPUTS)
    try:
        with _silence():
            program = torch.onnx.export(
                module, traced, input_names=INPUTS, output_names=outputs, dynamic_shapes=shapes, verbose=False
            )
    except torch.onnx.OnnxExporterError as error:
        raise TracingError("PyTorch cannot translate it to ONNX") from error
    assert program is not None
    # Each node carries a stack trace, with the paths of whoever exported it.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.model.metadata_props.update(metadata or {})
    program.save(path, external_data=sum(weight.nbytes for weight in module.parameters()) > _LARGEST_INLINE_BYTES)
    _check(module, checked, path)


def _check(module: nn.Module, example: tuple[torch.Tensor, torch.Tensor], path: Path) -> None:
    """Tracing can fix a length or a branch without saying so."""
    inputs = {name: tensor.numpy() for name, tensor in zip(INPUTS, example, strict=True)}
    try:
        results = open_session(path, 1).run(None, inputs)
    except Exception as error:  # ONNX Runtime's exceptions have no narrower base.
        raise TracingError("ONNX Runtime cannot run its graph") from error
    with torch.inference_mode():
        pairs = zip(results, module(*example), strict=True)
        if not all(np.allclose(ours, theirs.numpy(), rtol=_TOLERANCE, atol=_TOLERANCE) for ours, theirs in pairs):
            raise TracingError("as ONNX it gives other scores")


@contextmanager
def _silence() -> Iterator[None]:
    """The exporter warns about its own internals, and prints a whole graph when it fails."""
    disabled = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(disabled)
