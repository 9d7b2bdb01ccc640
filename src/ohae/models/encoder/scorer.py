"""A scorer on a pretrained encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from transformers import PreTrainedTokenizerFast
from transformers.utils.logging import disable_progress_bar

from ohae.models.encoder.inference import Forward, best_device, has_fast_bf16, run_by_length
from ohae.models.encoder.network import Network
from ohae.models.encoder.packed import FAMILIES, PackedEncoder
from ohae.models.encoder.tokens import TextEncoder, occluded_windows, worst_windows
from ohae.models.heads import Answers, ClassScorer, heads_of
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import Manifest, write_manifest
from ohae.models.settings import Architecture

_WEIGHTS = "model.safetensors"
# A narrower encoder would lose digits and gain no speed.
_NARROWEST_IN_BF16 = 256


class EncoderScorer(ClassScorer):
    def __init__(self, folder: Path, architecture: Architecture, answers: Answers, pretrained: bool = True) -> None:
        """Start from a prepared encoder, with a new head."""
        disable_progress_bar()
        self.heads = heads = heads_of(answers)
        ends = np.cumsum([len(classes) for classes in heads.values()]).tolist()
        self.columns = {name: slice(end - len(heads[name]), end) for name, end in zip(heads, ends, strict=True)}
        self.device = best_device()
        self.encoder = TextEncoder(PreTrainedTokenizerFast.from_pretrained(folder), architecture.max_tokens)
        self.network = Network(folder, architecture, ends[-1], pretrained).to(self.device).eval()
        self.forward: Forward = self.network.features
        """From ids and mask to pooled features. Scoring in 8 bits replaces it."""
        self.packed: PackedEncoder | None = None
        """If there is one, it scores in bf16 in place of `forward`."""

    @property
    def origin(self) -> str:
        config = self.network.transformer.config
        return f"{config.num_hidden_layers} layers of `{config.origin}`"

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return self.no_logits()
        return self.classify(*self.window_features(texts, occluded))

    def window_features(self, texts: Sequence[str], occluded: Occlusions | None = None) -> tuple[Floats, list[int]]:
        """The pooled last hidden state of every window, and how many windows each text has."""
        rows, counts = occluded_windows(self.encoder, texts, occluded)
        if self.packed:
            return self.packed.features(rows), counts
        return run_by_length(self.forward, self.encoder, rows, self.device), counts

    def classify(self, features: Floats, counts: Sequence[int]) -> dict[str, Floats]:
        with torch.inference_mode(), torch.autocast(self.device.type, enabled=False):
            joined = self.network.classify(torch.from_numpy(features).float().to(self.device)).double().cpu().numpy()
        return {name: worst_windows(joined[:, columns], counts) for name, columns in self.columns.items()}

    def keep_first_heads(self, count: int) -> None:
        self.heads = dict(list(self.heads.items())[:count])
        self.columns = {name: self.columns[name] for name in self.heads}
        self.network.keep_outputs(sum(map(len, self.heads.values())))

    def save(self, folder: Path) -> None:
        self.encoder.tokenizer.save_pretrained(folder)
        self.network.transformer.config.save_pretrained(folder)
        save_model(self.network, str(folder / _WEIGHTS))
        architecture = self.network.architecture.model_dump(include=set(Architecture.model_fields))
        precision = "bf16" if self.network.transformer.config.hidden_size >= _NARROWEST_IN_BF16 else "fp32"
        write_manifest(folder, "encoder", self.heads, [_WEIGHTS], architecture=architecture, precision=precision)

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        architecture = Architecture.model_validate(manifest.architecture)
        model = cls(folder, architecture, manifest.heads, pretrained=False)
        load_model(model.network, folder / _WEIGHTS)
        is_quicker = model.device.type == "cpu" and has_fast_bf16(model.device)
        if manifest.precision == "bf16" and is_quicker and model.network.transformer.config.model_type in FAMILIES:
            model.packed = PackedEncoder(model.network, model.encoder)
        return model
