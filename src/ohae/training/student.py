"""Distilling a teacher's probabilities into a hashed model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from ohae.errors import OhaeError
from ohae.models.hashed.features import Features
from ohae.models.hashed.network import UNIT, wide_margins
from ohae.models.hashed.reading import Reading
from ohae.models.hashed.scorer import HashedScorer, in_chunks, rarity_in
from ohae.models.hashed.spelling import windows_of
from ohae.outputs import parents_among
from ohae.training.student_network import RowAdagrad, StudentNetwork
from ohae.training.student_settings import StudentSettings

_WARMUP = 0.02


def fit_student(
    texts: Sequence[str],
    targets: ArrayLike,
    outputs: Sequence[str],
    settings: StudentSettings,
    weights: ArrayLike | None = None,
    wide: NDArray[np.int8] | None = None,
) -> HashedScorer:
    """Train a hashed model. The same arguments give the same model on one machine.

    Args:
        texts: Only the first window of a long one is read.
        targets: A probability for each text and output. NaN means unknown, and is skipped.
        outputs: The names of the columns of `targets`.
        settings: The model's shape, and how it learns.
        weights: Multiplies each text's loss.
        wide: A linear model's table for the first outputs. The model keeps it, and learns only what it lacks.

    Returns:
        A model whose raw scores imitate `targets`.
    """
    wanted, importance = _checked_targets(len(texts), targets, outputs, settings, weights)
    windows = [windows_of(text)[0] for text in texts]
    reading = Reading(by_sentence=settings.by_sentence, given=parents_among(outputs) if settings.conditional else {})
    given = {outputs.index(output): outputs.index(condition) for output, condition in reading.given.items()}
    known = torch.zeros_like(wanted)
    if wide is not None:
        by_chunk = [wide_margins(wide, features) for features in in_chunks(windows)]
        known[:, : wide.shape[1]] = torch.from_numpy(np.concatenate(by_chunk) / UNIT)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        network = StudentNetwork(settings.shape, len(outputs), settings.dropout, given)
        _fit(network, windows, known, wanted, importance, settings)
    rarity = rarity_in(windows, settings.shape.buckets)
    return HashedScorer(tuple(outputs), replace(network.rounded(), wide=wide), rarity, reading=reading)


def _checked_targets(
    count: int, targets: ArrayLike, outputs: Sequence[str], settings: StudentSettings, weights: ArrayLike | None
) -> tuple[torch.Tensor, torch.Tensor]:
    """The targets without NaN, and the weight of each in the loss."""
    wanted = np.asarray(targets, np.float32)
    by_text = np.ones(count, np.float32) if weights is None else np.asarray(weights, np.float32)
    if not count or wanted.shape != (count, len(outputs)) or by_text.shape != (count,):
        raise OhaeError(f"a student needs texts, each with one weight and a target for each of {len(outputs)} outputs")
    if (wanted < 0).any() or (wanted > 1).any() or not np.isfinite(by_text).all() or (by_text < 0).any():
        raise OhaeError("a student's targets must be from 0 to 1, and its weights finite and not negative")
    by_output = np.array([settings.output_weights.get(name, settings.other_outputs_weight) for name in outputs])
    importance = np.outer(by_text, by_output) * ~np.isnan(wanted)
    return torch.from_numpy(np.nan_to_num(wanted)), torch.from_numpy(importance).float()


def _fit(
    network: StudentNetwork,
    windows: list[str],
    known: torch.Tensor,
    wanted: torch.Tensor,
    weights: torch.Tensor,
    settings: StudentSettings,
) -> None:
    """`known` are log-odds that the network's answers are added to."""
    rng = np.random.default_rng(settings.seed)
    per_epoch = -(-len(windows) // settings.batch_size)
    batches = [b for _ in range(settings.epochs) for b in np.array_split(rng.permutation(len(windows)), per_epoch)]
    for_layers = torch.optim.AdamW(network.parameters(), weight_decay=settings.weight_decay, fused=True)
    for_table = RowAdagrad(network, settings.vector_rate, settings.linear_rate, settings.damping)
    for step, batch in enumerate(tqdm(batches, "distilling", unit="batch", mininterval=1)):
        features = Features.of([windows[index] for index in batch])
        rows = np.ascontiguousarray(features.rows(settings.shape.rows).T)
        kept = rng.random(rows.shape, np.float32) >= settings.feature_dropout
        summed = network.summed(rows, torch.from_numpy(kept) / (1 - settings.feature_dropout)).requires_grad_()
        margins = network.unconditional(network(summed, features) + known[batch])
        loss = binary_cross_entropy_with_logits(margins, wanted[batch], weights[batch], reduction="sum")
        if not loss.isfinite():
            raise OhaeError(f"the student's loss is not finite at step {step + 1}: lower its rates")
        for_layers.zero_grad()
        loss.backward()
        share = min((step + 1) / (_WARMUP * len(batches)), 1 - step / len(batches))
        for_layers.param_groups[0]["lr"] = share * settings.learning_rate
        for_layers.step()
        assert summed.grad is not None
        for_table.step(rows, kept, summed.grad, share)
