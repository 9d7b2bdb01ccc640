"""The training and validation rows as the network takes them: what each teaches, and in which batch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.models.encoder.inference import run_by_length
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.heads import Heads
from ohae.models.protocol import Floats
from ohae.training.settings import TrainSettings

Indices = NDArray[np.int64]
# Sorting within this many batches removes most padding and still mixes the rows anew each epoch.
_BATCHES_PER_GROUP = 32
_AUXILIARY = "auxiliary."
"""Keeps BEEP!'s tasks `hate` and `gender` apart from the outputs of those names."""


class Rows:
    def __init__(
        self, model: EncoderScorer, records: Sequence[Record], valid: Sequence[Record], settings: TrainSettings
    ) -> None:
        self.model, self.records, self._settings = model, records, settings
        self._tokens = model.encoder.truncated([record.text for record in records])
        auxiliary = auxiliary_heads(records)
        self._main = {name: classes for name, classes in model.heads.items() if name not in auxiliary}
        targets = target_weights(records, self._main, auxiliary, settings.balanced)
        self._targets = torch.from_numpy(targets).float().to(model.device)
        self.used_ids = {token for row in self._tokens for token in row.ids}
        self._valid = [record.text for record in valid]

    def batches(self, rng: np.random.Generator) -> list[Indices]:
        """The batches of every epoch."""
        settings, rows = self._settings, np.arange(len(self.records))
        if settings.oversample:
            labels = class_indices(self.records, *next(iter(self._main.items())))
            known = labels >= 0
            rows = np.concatenate([rows[known][oversampled(labels[known])], rows[~known]])
        once = np.array([record.tags.get("once", False) for record in self.records])[rows]
        epochs = [rows[~once | (rows % settings.epochs == epoch)] for epoch in range(settings.epochs)]
        lengths = np.array([len(row.ids) for row in self._tokens]) if settings.group_by_length else None
        return [batch for epoch in epochs for batch in epoch_batches(epoch, settings.batch_size, lengths, rng)]

    def cross_entropy(self, batch: Indices) -> torch.Tensor:
        """The batch's sum, averaged over the heads."""
        logits = self.model.network.classify(self._features(batch))
        logs = torch.cat([logits[:, columns].log_softmax(dim=1) for columns in self.model.columns.values()], dim=1)
        return -(logs * self._targets[batch]).sum()

    def valid_logits(self) -> dict[str, Floats]:
        return self.model.logits(self._valid)

    def _features(self, batch: Indices) -> torch.Tensor:
        model = self.model
        return model.network.features(*model.encoder.pad([self._tokens[index] for index in batch], model.device))


class FrozenRows(Rows):
    """A frozen encoder's features never change, so they are computed once."""

    def __init__(
        self, model: EncoderScorer, records: Sequence[Record], valid: Sequence[Record], settings: TrainSettings
    ) -> None:
        super().__init__(model, records, valid, settings)
        features = run_by_length(model.network.features, model.encoder, self._tokens, model.device)
        self._cached = torch.from_numpy(features).float().to(model.device)
        self._valid_features = model.window_features(self._valid)

    def valid_logits(self) -> dict[str, Floats]:
        return self.model.classify(*self._valid_features)

    def _features(self, batch: Indices) -> torch.Tensor:
        return self._cached[batch]


def oversampled(labels: Indices) -> Indices:
    """Row indices with each class repeated the whole number of times that brings it nearest the largest."""
    counts = np.bincount(labels)
    return np.repeat(np.arange(len(labels)), np.rint(counts.max() / counts[labels]).astype(int))


def epoch_batches(rows: Indices, size: int, lengths: Indices | None, rng: np.random.Generator) -> list[Indices]:
    """Every row once. Given `lengths`, a batch holds rows of similar length."""
    order = rng.permutation(rows)
    if lengths is not None:
        groups = np.arange(len(order)) // (size * _BATCHES_PER_GROUP)
        order = order[np.lexsort((lengths[order], groups))]
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in rng.permutation(len(batches))]


def auxiliary_heads(records: Sequence[Record]) -> Heads:
    labels = sorted({label for record in records for label in record.tags.get("auxiliary", {}).items()})
    return {_AUXILIARY + task: tuple(name for its_task, name in labels if its_task == task) for task, _ in labels}


def target_weights(records: Sequence[Record], heads: Heads, auxiliary: Heads, balanced: bool) -> Floats:
    """For each row, the weight of each class's log-probability in its loss, with the heads side by side."""
    every = {**heads, **auxiliary}
    labelled = [class_indices(records, name, each)[:, None] == np.arange(len(each)) for name, each in heads.items()]
    for name, classes in auxiliary.items():
        given = [record.tags.get("auxiliary", {}).get(name.removeprefix(_AUXILIARY)) for record in records]
        labelled.append(np.array([[each == found for each in classes] for found in given]))
    weights: Floats = np.hstack(labelled) * np.array([[record.tags.get("weight", 1)] for record in records], float)
    if balanced:
        for task in np.split(weights, np.cumsum([len(names) for names in every.values()])[:-1], axis=1):
            task *= task.sum() / task.shape[1] / np.maximum(task.sum(axis=0), 1e-9)
    return weights / len(every)
