"""The one training loop, for the thesis's variants and the ensemble's members."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY, CLASSES
from ohae.errors import OhaeError
from ohae.explain.contexts import Context
from ohae.models.encoder import EncoderClassifier
from ohae.training.optimiser import Optimiser
from ohae.training.rows import FrozenRows, Rows
from ohae.training.settings import TrainSettings
from ohae.training.soc_penalty import Effects
from ohae.training.validation import validation_scores

log = logging.getLogger(__name__)

Penalty = Callable[[Sequence[Record], Effects, np.random.Generator], torch.Tensor]


@dataclass(frozen=True)
class Trained:
    model: EncoderClassifier
    """At its best validation."""
    valid: dict[str, float]
    curve: list[dict[str, float]]


def train(
    encoder: Path,
    tasks: Sequence[str],
    records: Sequence[Record],
    valid: Sequence[Record],
    settings: TrainSettings,
    seed: int,
    penalties: Sequence[Penalty] = (),
) -> Trained:
    _make_deterministic(seed)
    model = EncoderClassifier(encoder, settings, {task: CLASSES[task] for task in tasks})
    bf16 = has_fast_bf16(model.device)
    log.info("Training on %s in %s: %d rows", model.device, "bf16" if bf16 else "fp32", len(records))
    rows = (FrozenRows if settings.frozen else Rows)(model, records, valid)
    # Separate streams, so that a penalty changes neither the batches nor the dropout of the run it is compared with.
    batch_rng, penalty_rng = np.random.default_rng(seed).spawn(2)
    batches = rows.batches(settings, batch_rng)
    optimiser = Optimiser(model.network, settings, len(batches))
    best = _Best(settings.select_by)
    curve, losses = [], []
    for step, batch in enumerate(progress := tqdm(batches, desc="training", unit="batch", mininterval=1), 1):
        with torch.autocast(model.device.type, torch.bfloat16, enabled=bf16):
            model.network.train()
            loss = rows.cross_entropy(batch)
            # Without dropout, the two sides of an occlusion differ by the occlusion alone.
            model.network.eval()
            chosen, effects = [records[index] for index in batch], partial(occlusion_effects, model)
            penalty = sum((p(chosen, effects, penalty_rng) for p in penalties), torch.zeros(()))
        total = loss + penalty
        if not total.isfinite():
            raise OhaeError(f"the loss is not finite at step {step}: lower learning_rate or the penalty's alpha")
        total.backward()
        optimiser.update(step)
        losses.append((loss.item(), penalty.item()))
        if step % settings.validate_every == 0 or step == len(batches):
            scores = validation_scores(rows.valid_logits(), valid)
            means = dict(zip(("loss", "penalty"), np.mean(losses, axis=0).tolist(), strict=True))
            curve.append({"step": step, **means, **{f"valid_{name}": score for name, score in scores.items()}})
            progress.set_postfix(scores, refresh=False)
            optimiser.validated(scores[settings.select_by])
            best.offer(model.network, scores)
            losses = []
    model.network.load_state_dict(best.weights)
    return Trained(model, best.scores, curve)


def occlusion_effects(model: EncoderClassifier, contexts: Sequence[Context]) -> torch.Tensor:
    whole = model.encoder.truncated([context.text for context in contexts])
    occluded = [row.occluding([(c.start, c.end)]) for row, c in zip(whole, contexts, strict=True)]
    logits: torch.Tensor = model.network(*model.encoder.pad(whole + occluded, model.device))[:, model.columns[BINARY]]
    margins = logits[:, 1] - logits[:, 0]
    return margins[: len(whole)] - margins[len(whole) :]


def has_fast_bf16(device: torch.device) -> bool:
    """Emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def _make_deterministic(seed: int) -> None:
    torch.manual_seed(seed)
    if torch.cuda.is_available():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)


class _Best:
    def __init__(self, measure: str) -> None:
        self._measure = measure
        self.scores: dict[str, float] = {}
        self.weights: dict[str, torch.Tensor] = {}

    def offer(self, network: torch.nn.Module, scores: dict[str, float]) -> None:
        if not self.scores or scores[self._measure] >= self.scores[self._measure]:
            self.scores = scores
            self.weights = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}
