"""A pretrained encoder with a pooling and a classification head."""

from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, PreTrainedModel

from ohae.errors import OhaeError
from ohae.models.settings import Architecture

_HIDDEN_UNITS = 1024
_STOCK_HEADS = ("bert", "electra", "roberta", "xlm-roberta")


class Network(nn.Module):
    """With several tasks, the head gives all their logits side by side."""

    def __init__(self, folder: Path, architecture: Architecture, outputs: int, pretrained: bool) -> None:
        """Build from the configuration in `folder`; with `pretrained`, load the encoder's weights from it too."""
        super().__init__()
        self.architecture = architecture
        stock = architecture.head == "stock"
        config = AutoConfig.from_pretrained(
            folder, num_labels=outputs, classifier_dropout=architecture.dropout, trust_remote_code=False
        )
        if stock and config.model_type not in _STOCK_HEADS:
            raise OhaeError(f"head: stock works for {', '.join(_STOCK_HEADS)}, but {folder} is {config.model_type}")
        auto: Any = AutoModelForSequenceClassification if stock else AutoModel
        # Eager attention is the faster one on a CPU for texts as short as comments.
        options = {"attn_implementation": "eager", "dtype": torch.float32, "trust_remote_code": False}
        self.transformer: PreTrainedModel = (
            auto.from_pretrained(folder, config=config, **options)
            if pretrained
            else auto.from_config(config, **options)
        )
        self.head = None if stock else _head(architecture, config.hidden_size, outputs)
        if not stock:
            self.transformer.pooler = None

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.classify(self.features(ids, mask))

    def features(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        hidden: torch.Tensor = self.transformer.base_model(input_ids=ids, attention_mask=mask).last_hidden_state
        return pool(hidden, mask, self.architecture.pooling)

    def classify(self, features: torch.Tensor) -> torch.Tensor:
        head = nn.Sequential(*self._stock_layers()) if self.head is None else self.head
        # Stock heads take a sequence, of which they read the first token.
        logits: torch.Tensor = head(features[:, None] if self.head is None else features)
        return logits.float()

    def head_parameters(self) -> list[nn.Parameter]:
        layers = self._stock_layers() if self.head is None else [self.head]
        return [parameter for layer in layers for parameter in layer.parameters()]

    @property
    def output_layer(self) -> nn.Linear:
        head = self._stock_layers()[-1] if self.head is None else self.head
        return [layer for layer in head.modules() if isinstance(layer, nn.Linear)][-1]

    def keep_outputs(self, count: int) -> None:
        layer = self.output_layer
        layer.weight, layer.bias = (nn.Parameter(values.detach()[:count].clone()) for values in layer.parameters())
        layer.out_features = self.transformer.config.num_labels = count

    def _stock_layers(self) -> list[nn.Module]:
        is_bert = self.transformer.config.model_type == "bert"
        names = ("bert.pooler", "dropout", "classifier") if is_bert else ("classifier",)
        return [self.transformer.get_submodule(name) for name in names]


def pool(hidden: torch.Tensor, mask: torch.Tensor, pooling: str) -> torch.Tensor:
    return hidden[:, 0] if pooling == "cls" else (hidden * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def _head(architecture: Architecture, width: int, outputs: int) -> nn.Sequential:
    dropout = nn.Dropout(architecture.dropout)
    if architecture.head == "linear":
        return nn.Sequential(dropout, nn.Linear(width, outputs))
    return nn.Sequential(nn.Linear(width, _HIDDEN_UNITS), nn.ReLU(), dropout, nn.Linear(_HIDDEN_UNITS, outputs))
