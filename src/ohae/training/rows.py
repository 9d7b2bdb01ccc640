"""The training and validation rows, as the network takes them."""

from collections.abc import Sequence

import numpy as np
import torch

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.models.encoder.inference import run_by_length
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.protocol import Floats
from ohae.training.batching import Indices, epoch_batches, oversampled
from ohae.training.settings import TrainSettings
from ohae.training.targets import auxiliary_heads, target_weights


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
