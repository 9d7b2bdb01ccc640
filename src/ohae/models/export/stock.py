"""An encoder with the stock head, as the sequence classifier that Transformers knows."""

from copy import deepcopy
from pathlib import Path

from torch import nn

from ohae.models.encoder import EncoderClassifier


def write_transformers_model(model: EncoderClassifier, task: str, folder: Path) -> None:
    """Keeps only `task`'s outputs, since Transformers takes one softmax over all that there are."""
    transformer = deepcopy(model.network.transformer)
    output = [layer for layer in transformer.get_submodule("classifier").modules() if isinstance(layer, nn.Linear)][-1]
    output.weight = nn.Parameter(output.weight[model.columns[task]].clone())
    output.bias = nn.Parameter(output.bias[model.columns[task]].clone())
    labels = dict(enumerate(model.tasks[task]))
    transformer.config.update({"id2label": labels, "label2id": {label: index for index, label in labels.items()}})
    transformer.save_pretrained(folder)
