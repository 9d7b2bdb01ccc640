"""Anyone's Hugging Face sequence classifier, from a folder or the Hub."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer, PreTrainedModel
from transformers.utils.logging import disable_progress_bar

from ohae.errors import OhaeError
from ohae.models.encoder.inference import Forward, best_device, run_by_length
from ohae.models.encoder.tokens import TextEncoder, Tokens, occluded_windows
from ohae.models.heads import hateful_columns, listed, log_odds_of
from ohae.models.protocol import Floats, Occlusions, without_occluded
from ohae.models.saved import MANIFEST
from ohae.outputs import HATE
from ohae.tables import fold

_HATEFUL_NAMES = {"hate", "hateful", "hate speech", "hate_speech", "offensive", "toxic", "abusive", "혐오", "악플"}
_EVERYDAY_KOREAN = ["오늘 친구와 함께 영화를 보고 저녁을 먹었다"]
_MOST_UNKNOWN = 0.5
_HUB_SECONDS = 5
_USUAL_WINDOW = 512
# Logits differ this much between batches of different shapes. Within one shape they should not differ at all.
_ROUNDING_BETWEEN_SHAPES, _ROUNDING_WITHIN_A_SHAPE = 1e-4, 1e-7


class HuggingFaceScorer:
    outputs = (HATE,)

    def __init__(self, source: str | Path, hate_labels: Sequence[str] | None) -> None:
        """`source` is a name on the Hub or, as a `Path`, a folder."""
        # The caller may have imported these libraries before we could set their environment variables.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        disable_progress_bar()
        self.device = best_device()
        with _naming(source):
            offline = isinstance(source, Path) or _only_cached(source)
            options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
            config = AutoConfig.from_pretrained(source, **options)
            _require_classifier(config)
            self._exclusive = config.num_labels > 1 and config.problem_type != "multi_label_classification"
            labels = [str(config.id2label[column]) for column in range(config.num_labels)]
            named = hate_labels or _evident_hate_labels(source, labels)
            self._hateful = hateful_columns(str(source), labels, named, self._exclusive)
            self.network = _load_network(source, options).to(self.device).eval()
            self.encoder = _load_encoder(source, options, self.network)
            self.forward: Forward = self.run_network
            """From ids and mask to logits. Scoring in 8 bits replaces it."""
            # GPT and its like read the last token, which padding would move and a mask would not hide.
            reads_first_token = self.encoder.truncated([""])[0].ids[:1] == [self.encoder.tokenizer.cls_token_id]
            self.can_pad = reads_first_token and self._ignores_padding()
            self._can_mask = self.can_pad and self._ignores_masked_tokens()

    def margins(self, texts: Sequence[str], occluded: Occlusions | None = None) -> Floats:
        if not texts:
            return np.empty((0, 1))
        if not self._can_mask:
            texts, occluded = without_occluded(texts, occluded), None
        rows, counts = occluded_windows(self.encoder, texts, occluded)
        if self.can_pad:
            logits = self._run(rows)
        else:
            logits = np.concatenate(
                [self._run([row if row.ids else replace(row, ids=[0], offsets=[(0, 0)])]) for row in rows]
            )
        margins = log_odds_of(logits, self._hateful) if self._exclusive else logits[:, self._hateful].max(axis=1)
        return np.maximum.reduceat(margins, np.cumsum(counts) - counts)[:, None]

    def run_network(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.network(input_ids=ids, attention_mask=mask).logits
        return logits

    def _run(self, rows: Sequence[Tokens]) -> Floats:
        return run_by_length(self.forward, self.encoder, rows, self.device)

    def _ignores_padding(self) -> bool:
        """ConvBERT's convolutions read the padding beside a text."""
        short, long = self.encoder.truncated([_EVERYDAY_KOREAN[0][:2], *_EVERYDAY_KOREAN])
        return np.allclose(self._run([short, long])[0], self._run([short])[0], rtol=0, atol=_ROUNDING_BETWEEN_SHAPES)

    def _ignores_masked_tokens(self) -> bool:
        """BART's decoder reads every token, whatever the mask says."""
        [text] = _EVERYDAY_KOREAN
        row = self.encoder.truncated([text])[0].occluding([(0, len(text))])
        hidden = [token for token, visible in zip(row.ids, row.visible, strict=True) if not visible]
        swapped = [token if visible else hidden.pop() for token, visible in zip(row.ids, row.visible, strict=True)]
        before, after = self._run([row]), self._run([replace(row, ids=swapped)])
        return np.allclose(before, after, rtol=0, atol=_ROUNDING_WITHIN_A_SHAPE)


@contextmanager
def _naming(source: str | Path) -> Iterator[None]:
    try:
        yield
    except OhaeError:
        raise
    except Exception as error:  # The tokenizers library raises nothing narrower.
        reason = str(error).strip().partition("\n")[0]
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which ohae never runs: load it yourself and pass a function"
        raise OhaeError(f"cannot load the model {source}: {reason}") from error


def _only_cached(name: str) -> bool:
    """Ask the Hub once and briefly, since Transformers would keep retrying a name that was meant as a path."""
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_HUB_SECONDS)
    except Exception as error:  # The HTTP library under huggingface_hub differs between its versions.
        if isinstance(try_to_load_from_cache(name, "config.json"), str):
            return True
        reason = str(error).strip().partition("\n")[0]
        raise OhaeError(f"{name} is not a folder, and the Hugging Face Hub did not supply it: {reason}") from error
    return False


def _require_classifier(config: Any) -> None:
    if config.architectures and not any("Classification" in name for name in config.architectures):
        raise ValueError(f"it has no {MANIFEST}, and is a {config.architectures[0]}, not a sequence classifier")
    if config.problem_type == "regression":
        raise ValueError("it is a regression model, whose output is no probability")


def _evident_hate_labels(source: str | Path, labels: Sequence[str]) -> list[str]:
    evident = [label for label in labels if fold(label) in _HATEFUL_NAMES]
    if len(labels) > 2 or len(evident) != 1:
        raise OhaeError(
            f"name the hateful labels of {source} with --hate-label (hate_labels in Python); "
            f"its labels are {listed(labels)}"
        )
    return evident


def _load_network(source: str | Path, options: dict[str, Any]) -> PreTrainedModel:
    network: PreTrainedModel
    network, report = AutoModelForSequenceClassification.from_pretrained(
        source, dtype=torch.float32, output_loading_info=True, **options
    )
    # Transformers would fill these with random numbers.
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"it has no weights for {missing[0]}")
    return network


def _load_encoder(source: str | Path, options: dict[str, Any], network: PreTrainedModel) -> TextEncoder:
    tokenizer: Any = AutoTokenizer.from_pretrained(source, **options)
    if not tokenizer.is_fast:
        raise ValueError("its tokenizer gives no character offsets: load it yourself and pass a function")
    encoder = TextEncoder(tokenizer, min(tokenizer.model_max_length, _positions(network)))
    if (unknown := encoder.unknown_share(_EVERYDAY_KOREAN)) > _MOST_UNKNOWN:
        raise ValueError(f"its tokenizer is missing or wrong: it reads {unknown:.0%} of Korean text as unknown tokens")
    return encoder


def _positions(network: PreTrainedModel) -> int:
    declared: int = getattr(network.config, "max_position_embeddings", -1)
    if declared <= 0:
        return _USUAL_WINDOW
    # RoBERTa counts positions from after its padding id.
    padding: int = getattr(getattr(network.base_model, "embeddings", None), "padding_idx", -1)
    return declared - padding - 1
