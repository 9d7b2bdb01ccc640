"""Scoring in 8-bit integers with ONNX Runtime. Making a graph is slow, so each is kept in the user's cache folder."""

import hashlib
import logging
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import nn

from ohae.cache import cached
from ohae.errors import OhaeError
from ohae.models.combined import CombinedScorer
from ohae.models.corrected import CorrectedScorer
from ohae.models.encoder.exported import ExportedEncoder, TokenGraph
from ohae.models.encoder.hugging_face import HuggingFaceScorer
from ohae.models.encoder.inference import Forward
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.encoder.tracing import TracingError, trace
from ohae.models.heads import TaskAsHate
from ohae.models.protocol import Scorer

_log = logging.getLogger(__name__)

_GRAPH, _OUTPUT = "model.onnx", "output"
# Part of the cache's key: raise it when the same weights would give another graph.
_GRAPH_VERSION = 2

_Neural = EncoderScorer | HuggingFaceScorer


def quantise_scorer(name: str, scorer: Scorer) -> None:
    """Make every encoder in `scorer` score in 8 bits on the CPU. Heads and trees stay as they are."""
    parts = _parts(scorer)
    if any(isinstance(part, ExportedEncoder) for part in parts):
        raise OhaeError(f"cannot quantise {name}: it is an export, so quantise the model that it was made from")
    encoders = [part for part in parts if isinstance(part, _Neural)]
    if not encoders and not isinstance(getattr(scorer, "model", scorer), CombinedScorer):
        raise OhaeError(f"cannot quantise {name}: it has no encoder to speed up")
    keep_to_fp32(scorer)
    for encoder in encoders:
        # Rounding would turn NaN into an ordinary number.
        if not all(weights.isfinite().all() for weights in encoder.network.parameters()):
            raise OhaeError(f"{name} has weights that are not finite: it is damaged")
        encoder.device = torch.device("cpu")
        encoder.network.to(encoder.device)
        try:
            encoder.forward = _int8_forward(name, encoder)
        except TracingError as error:
            _log.warning("warning: %s is scored at full precision, not in 8 bits: %s", name, error)


def keep_to_fp32(scorer: Scorer) -> None:
    for part in _parts(scorer):
        if isinstance(part, EncoderScorer):
            part.packed = None


def _parts(model: object) -> list[object]:
    if isinstance(model, TaskAsHate):
        return _parts(model.model)
    if isinstance(model, CorrectedScorer):
        return _parts(model.start)
    if isinstance(model, CombinedScorer):
        return [part for member in model.members.values() for part in _parts(member)]
    # A boosted model is known by its encoder, since importing its class would load XGBoost.
    encoder = getattr(model, "encoder", None)
    return [encoder if isinstance(encoder, EncoderScorer) else model]


class _Traced(nn.Module):
    def __init__(self, model: _Neural) -> None:
        super().__init__()
        self.network = model.network
        self.run = model.forward

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.run(ids, mask),)


def _int8_forward(name: str, model: _Neural) -> Forward:
    def build(folder: Path) -> None:
        from ohae.models.encoder.int8_graph import quantise_graph

        _log.info("Making the 8-bit graph of %s. Later runs find it in the cache.", name)
        batched = isinstance(model, EncoderScorer) or model.can_pad
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            trace(_Traced(model).eval(), model.encoder, [_OUTPUT], Path(scratch, _GRAPH), batched=batched)
            quantise_graph(Path(scratch, _GRAPH), folder / _GRAPH)

    try:
        return _open_graph(cached("int8", _cache_key(model), build))
    except OSError as error:
        _log.warning("warning: cannot cache the 8-bit graph (%s): set OHAE_CACHE to a writable folder", error.strerror)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            build(Path(folder))
            return _open_graph(Path(folder))


def _cache_key(model: _Neural) -> list[object]:
    weights = hashlib.sha256()
    for name, tensor in model.network.state_dict().items():
        weights.update(name.encode())
        weights.update(tensor.contiguous().numpy().data)
    if isinstance(model, EncoderScorer):
        settings = [model.network.transformer.config.to_json_string(), model.network.architecture.pooling]
    else:
        settings = [model.network.config.to_json_string(), str(model.can_pad)]
    return [weights.hexdigest(), *settings, version("onnxruntime"), _GRAPH_VERSION]


def _open_graph(folder: Path) -> Forward:
    try:
        graph = TokenGraph(folder / _GRAPH, _OUTPUT, torch.get_num_threads())
    except Exception as error:  # ONNX Runtime's exceptions have no narrower base.
        raise OhaeError(f"the 8-bit graph in {folder} is damaged: delete that folder, and it is made again") from error
    return lambda ids, mask: torch.from_numpy(graph(ids.numpy(), mask.numpy()))
