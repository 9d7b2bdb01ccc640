"""The one training loop, for every model with an encoder."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.models.encoder.inference import has_fast_bf16, mixed_precision
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.heads import Answers, heads_of
from ohae.training.checkpoint import Checkpoint
from ohae.training.mitigation import Penalised
from ohae.training.optimiser import Optimiser
from ohae.training.processes import Processes
from ohae.training.rows import FrozenRows, Indices, Rows, auxiliary_heads
from ohae.training.settings import TrainSettings
from ohae.training.step import Step
from ohae.training.validation import validation_scores

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    model: EncoderScorer
    """At its best validation."""
    valid: dict[str, float]
    curve: list[dict[str, float]]


def train(
    encoder: Path,
    answers: Answers,
    records: Sequence[Record],
    valid: Sequence[Record],
    settings: TrainSettings,
    seed: int,
    penalties: Sequence[Penalised] = (),
    checkpoints: Path | None = None,
) -> Trained:
    """Given a folder for `checkpoints`, it saves its state at every validation, and goes on from there if killed."""
    processes = Processes()
    _make_deterministic(seed)
    heads = heads_of(answers)
    model = EncoderScorer(encoder, settings, {**heads, **auxiliary_heads(records)})
    precision = "bf16" if has_fast_bf16(model.device) else "fp32"
    log.info("Training on %s in %s: %d rows", model.device, precision, len(records))
    rows = (FrozenRows if settings.frozen else Rows)(model, records, valid, settings)
    batches = rows.batches(np.random.default_rng(seed))
    optimiser, history = Optimiser(model.network, settings, len(batches), rows.used_ids), _History()
    inputs = (encoder, heads, records, valid, settings, seed, penalties, processes.count, model.device.type, precision)
    checkpoint = Checkpoint(checkpoints, *inputs, torch.__version__) if checkpoints else None
    if checkpoint and (saved := processes.from_first(checkpoint.load)):
        model.network.load_state_dict(saved.pop("network"))
        optimiser.load_state_dict(saved.pop("optimiser"))
        history = _History(**saved.pop("history"))
        log.info("Resuming after step %d of %d", history.step, len(batches))

    losses = []
    steps = range(history.step + 1, len(batches) + 1)
    for step in (progress := tqdm(steps, "training", unit="batch", mininterval=1, disable=not processes.is_first)):
        # Seeded by step, so that neither a restart nor a penalty changes the dropout of the steps that follow.
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(int(rng.integers(2**31)) + processes.index)
        own = batch_losses(rows, batches[step - 1], penalties, rng, processes.share)
        losses.append(processes.total(own.detach()).tolist())
        if not np.isfinite(losses[-1]).all():
            raise OhaeError(f"the loss is not finite at step {step}: lower learning_rate or the penalty's alpha")
        if own.requires_grad:
            own.sum().backward()
        optimiser.gather_gradients(processes)
        optimiser.update(step)
        if step % settings.validate_every and step < len(batches):
            continue
        with mixed_precision(model.device):
            scores = processes.from_first(lambda: validation_scores(rows.valid_logits(), valid, heads))
        progress.set_postfix(scores, refresh=False)
        optimiser.validated(scores[settings.select_by])
        history.add(step, np.mean(losses, axis=0).tolist(), scores, settings.select_by, model.network)
        losses = []
        if checkpoint and processes.is_first:
            weights = model.network.state_dict()
            checkpoint.save({"network": weights, "optimiser": optimiser.state_dict(), "history": vars(history)})
    model.network.load_state_dict(history.best_weights)
    model.keep_first_heads(len(heads))
    return Trained(model, history.best_scores, history.curve)


def _make_deterministic(seed: int) -> None:
    torch.manual_seed(seed)
    if torch.cuda.is_available():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)


@dataclass
class _History:
    """The validations so far."""

    step: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)
    best_scores: dict[str, float] = field(default_factory=dict)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    def add(self, step: int, losses: list[float], scores: dict[str, float], by: str, network: torch.nn.Module) -> None:
        self.step = step
        valid = {f"valid_{name}": score for name, score in scores.items()}
        self.curve.append({"step": step, "loss": losses[0], "penalty": losses[1], **valid})
        if not self.best_scores or scores[by] >= self.best_scores[by]:
            self.best_scores = scores
            self.best_weights = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}


def batch_losses(
    rows: Rows, batch: Indices, penalties: Sequence[Penalised], rng: np.random.Generator, share: slice
) -> torch.Tensor:
    """The cross-entropy and the penalty. Over all shares of a batch, they add up to the whole batch's."""
    model, own = rows.model, batch[share]
    zero = torch.zeros((), device=model.device)
    with mixed_precision(model.device):
        model.network.train()
        loss = rows.cross_entropy(own) / len(batch) if len(own) else zero
        # Without dropout, the two sides of an occlusion or a swap differ by that alone.
        model.network.eval()
        step = Step(model, [rows.records[index] for index in batch], rng, share)
        return torch.stack([loss, sum((method.penalty(step) for method in penalties), zero)])  # type: ignore[list-item]
