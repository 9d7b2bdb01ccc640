"""An encoder and its calibrated outputs as an ONNX graph."""

import json
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import nn

from ohae.errors import OhaeError
from ohae.models.binary import Head
from ohae.models.encoder import EncoderClassifier
from ohae.models.exported_encoder import RAW_LOGITS
from ohae.models.tracing import TracingError, trace


class _CalibratedHead(nn.Module):
    def __init__(self, model: EncoderClassifier, head: Head) -> None:
        super().__init__()
        classes = len(model.tasks[head.task])
        self.columns, self.slope = model.columns[head.task], head.settings.slope
        self.offsets = nn.Buffer(torch.tensor(head.offsets(classes)).float())
        self.flagged = nn.Buffer(torch.tensor([float(column in head.flagged) for column in range(classes)]))

    def forward(self, joined: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits = self.slope * joined[:, self.columns] + self.offsets
        return logits, (logits.softmax(dim=1) * self.flagged).sum(dim=1)


class _AllOutputs(nn.Module):
    def __init__(self, model: EncoderClassifier, heads: Mapping[str, Head], chosen: str) -> None:
        super().__init__()
        self.network = model.network
        self.heads = nn.ModuleList(_CalibratedHead(model, head) for head in heads.values())
        self.chosen = list(heads).index(chosen)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        joined = self.network(ids, mask)
        logits, scores = zip(*(head(joined) for head in self.heads), strict=True)
        return logits[self.chosen], scores[self.chosen], torch.stack(scores, dim=1), joined


def write_graph(model: EncoderClassifier, heads: Mapping[str, Head], chosen: str, path: Path) -> None:
    """`logits` and `score` are those of the `chosen` output, and `scores` has a column for each of `heads`.

    ohae itself reads the uncalibrated logits of every task, so that an export can be calibrated again.
    Moves the model to the CPU, so that the graph is the same wherever it was made.
    """
    model.device = torch.device("cpu")
    module = _AllOutputs(model, heads, chosen).to(model.device).eval()
    thresholds = [head.settings.threshold for head in heads.values()]
    metadata = {"outputs": json.dumps(list(heads)), "thresholds": json.dumps(thresholds)}
    try:
        trace(module, model.encoder, ["logits", "score", "scores", RAW_LOGITS], path, metadata)
    except TracingError as error:
        family = model.network.transformer.config.model_type
        raise OhaeError(f"cannot export this {family} encoder: {error}") from error
