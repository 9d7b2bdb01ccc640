"""An encoder with the stock head, as the sequence classifier that Transformers knows."""

from copy import deepcopy
from pathlib import Path

import torch
from torch import nn

from ohae.models.binary import Head
from ohae.models.encoder import EncoderClassifier


def write_transformers_model(model: EncoderClassifier, head: Head, folder: Path) -> None:
    """Keeps only `head`'s task, calibrated, since Transformers takes one softmax over all the logits."""
    transformer = deepcopy(model.network.transformer)
    output = [layer for layer in transformer.get_submodule("classifier").modules() if isinstance(layer, nn.Linear)][-1]
    columns, slope = model.columns[head.task], head.settings.slope
    offsets = torch.tensor(head.offsets(len(model.tasks[head.task]))).to(output.bias)
    output.weight = nn.Parameter(slope * output.weight[columns])
    output.bias = nn.Parameter(slope * output.bias[columns] + offsets)
    labels = dict(enumerate(model.tasks[head.task]))
    transformer.config.update({"id2label": labels, "label2id": {label: index for index, label in labels.items()}})
    transformer.save_pretrained(folder)
