"""An encoder as an ONNX graph with a tokenizer that takes raw text and, with the stock head, a Transformers model."""

import json
import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import Unigram
from torch import nn

from ohae.errors import OhaeError
from ohae.files import write_json
from ohae.models.detector import Detector
from ohae.models.encoder.exported import GRAPH, LARGE_WEIGHTS, RAW_LOGITS, READER, write_reader
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.encoder.tokens import TextEncoder
from ohae.models.encoder.tracing import TracingError, trace
from ohae.models.heads import TaskAsHate
from ohae.models.levels import OutputSettings
from ohae.models.saved import write_manifest
from ohae.outputs import HATE
from ohae.text.normalise import normalise

# Normalising leaves no control character in a text, so this one is free to stand for an unknown token.
_UNKNOWN_MARK = "\x01"


@dataclass(frozen=True)
class Head:
    """Where an output's score comes from: the calibrated probability of some classes of one of the model's heads."""

    name: str
    flagged: Sequence[int]
    settings: OutputSettings

    def offsets(self, classes: int) -> list[float]:
        """What calibration adds to each class's logit, once it has multiplied them by the slope."""
        return [0.0] + [self.settings.intercept] * (classes - 1)


def export_encoder(detector: Detector, folder: Path) -> str:
    """Returns what the card should say about running it."""
    model, heads = detector.scorer, {name: Head(name, [1], each) for name, each in detector.settings.items()}
    if isinstance(model, TaskAsHate):
        heads = {HATE: Head(model.task, model.hateful, detector.settings[HATE])}
        model = model.model
    assert isinstance(model, EncoderScorer)
    head = heads[detector.output]
    write_tokenizer(model.encoder, folder)
    write_reader(folder, model.encoder, model.columns)
    write_graph(model, heads, detector.output, folder / GRAPH)
    if model.network.architecture.head == "stock":
        write_transformers_model(model, head, folder)
    weights = [name for name in (GRAPH, LARGE_WEIGHTS, READER) if (folder / name).exists()]
    write_manifest(folder, "exported", model.heads, weights)
    classes = model.heads[head.name]
    columns = ", ".join(f"`{name}` ({threshold})" for name, threshold in detector.thresholds.items())
    return f"""\
- `{GRAPH}` takes `input_ids` and `attention_mask`, as 64-bit integers, from the tokenizer beside it.
- Its output `logits` is for `{head.name}`: {", ".join(classes)}.
- Its output `score` is the probability of {" or ".join(classes[column] for column in head.flagged)}. \
Flag a text at {head.settings.threshold} or more.
- Its output `scores` has these columns, each with its threshold in brackets: {columns}.
- The window is {model.encoder.max_tokens} tokens. If you run the graph yourself, split or truncate a longer text.
"""


class _CalibratedHead(nn.Module):
    def __init__(self, model: EncoderScorer, head: Head) -> None:
        super().__init__()
        classes = len(model.heads[head.name])
        self.columns, self.slope = model.columns[head.name], head.settings.slope
        self.offsets = nn.Buffer(torch.tensor(head.offsets(classes)).float())
        self.flagged = nn.Buffer(torch.tensor([float(column in head.flagged) for column in range(classes)]))

    def forward(self, joined: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits = self.slope * joined[:, self.columns] + self.offsets
        return logits, (logits.softmax(dim=1) * self.flagged).sum(dim=1)


class _AllOutputs(nn.Module):
    def __init__(self, model: EncoderScorer, heads: Mapping[str, Head], chosen: str) -> None:
        super().__init__()
        self.network = model.network
        self.heads = nn.ModuleList(_CalibratedHead(model, head) for head in heads.values())
        self.chosen = list(heads).index(chosen)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        joined = self.network(ids, mask)
        logits, scores = zip(*(head(joined) for head in self.heads), strict=True)
        return logits[self.chosen], scores[self.chosen], torch.stack(scores, dim=1), joined


def write_graph(model: EncoderScorer, heads: Mapping[str, Head], chosen: str, path: Path) -> None:
    """`logits` and `score` are those of the `chosen` output, and `scores` has a column for each of `heads`.

    ohae itself reads the uncalibrated logits of every head, so that an export can be calibrated again.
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


def write_transformers_model(model: EncoderScorer, head: Head, folder: Path) -> None:
    """Keeps only `head`, calibrated, since Transformers takes one softmax over all the logits."""
    transformer = deepcopy(model.network.transformer)
    output = [layer for layer in transformer.get_submodule("classifier").modules() if isinstance(layer, nn.Linear)][-1]
    columns, slope = model.columns[head.name], head.settings.slope
    offsets = torch.tensor(head.offsets(len(model.heads[head.name]))).to(output.bias)
    output.weight = nn.Parameter(slope * output.weight[columns])
    output.bias = nn.Parameter(slope * output.bias[columns] + offsets)
    labels = dict(enumerate(model.heads[head.name]))
    transformer.config.update({"id2label": labels, "label2id": {label: index for index, label in labels.items()}})
    transformer.save_pretrained(folder)


def write_tokenizer(encoder: TextEncoder, folder: Path) -> None:
    source = encoder.tokenizer
    backend = Tokenizer.from_str(source.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    steps = [*_normalising_steps(), *([] if backend.normalizer is None else [backend.normalizer])]
    if isinstance(backend.model, Unigram):
        # Its vocabulary has "<pad>" as a piece. Isolating the marks keeps neighbouring unknowns from fusing.
        special = [re.escape(token) for token in source.all_special_tokens if token != source.unk_token]
        steps.append(normalizers.Replace(Regex("|".join(special)), _UNKNOWN_MARK))
        splits = [] if backend.pre_tokenizer is None else [backend.pre_tokenizer]
        backend.pre_tokenizer = pre_tokenizers.Sequence([*splits, pre_tokenizers.Split(_UNKNOWN_MARK, "isolated")])
    backend.normalizer = normalizers.Sequence(steps)

    # The file cannot say that "[SEP]" in a text is ordinary text, except by not listing it as a token to look for.
    stored = json.loads(backend.to_str())
    stored["added_tokens"] = [
        token
        for token in stored["added_tokens"]
        if not token["special"] or backend.model.token_to_id(token["content"]) is None
    ]
    write_json(folder / "tokenizer.json", stored, indent=None)
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_input_names": ["input_ids", "attention_mask"],
        "model_max_length": encoder.max_tokens,
        "split_special_tokens": True,
    }
    write_json(folder / "tokenizer_config.json", settings | source.special_tokens_map)


def _normalising_steps() -> list[normalizers.Normalizer]:
    """`normalise` in the tokenizer's terms, found by trying it so that the two cannot drift apart."""
    replaced: dict[str, list[int]] = {"": [], " ": [], "\n": []}
    for code in range(0x10000):
        if (result := normalise(chr(code))) in replaced and result != chr(code):
            replaced[result].append(code)
    patterns = {result: "".join(f"\\x{{{code:x}}}" for code in codes) for result, codes in replaced.items()}
    return [
        *(normalizers.Replace(Regex(f"[{codes}]"), result) for result, codes in patterns.items()),
        normalizers.NFC(),
    ]
