"""The training and validation rows, as the network takes them."""

from collections.abc import Sequence

import numpy as np
import torch

from ohae.corpora.records import Record
from ohae.corpora.tasks import class_indices
from ohae.models.encoder import EncoderClassifier
from ohae.models.inference import run_by_length
from ohae.models.protocol import Floats
from ohae.training.batching import Indices, epoch_batches, oversampled
from ohae.training.settings import TrainSettings


class Rows:
    def __init__(self, model: EncoderClassifier, records: Sequence[Record], valid: Sequence[Record]) -> None:
        self.model, self.records = model, records
        self._tokens = model.encoder.truncated([record.text for record in records])
        self._labels = {task: class_indices(records, task) for task in model.tasks}
        self._valid = [record.text for record in valid]

    def batches(self, settings: TrainSettings, rng: np.random.Generator) -> list[Indices]:
        """The batches of every epoch."""
        first_task = next(iter(self._labels.values()))
        rows = oversampled(first_task) if settings.oversample else np.arange(len(first_task))
        lengths = np.array([len(row.ids) for row in self._tokens]) if settings.group_by_length else None
        return [b for _ in range(settings.epochs) for b in epoch_batches(rows, settings.batch_size, lengths, rng)]

    def cross_entropy(self, batch: Indices) -> torch.Tensor:
        """The batch's mean, averaged over the tasks."""
        logits = self.model.network.classify(self._features(batch))
        losses = [
            torch.nn.functional.cross_entropy(
                logits[:, columns], torch.tensor(self._labels[task][batch]).to(logits.device)
            )
            for task, columns in self.model.columns.items()
        ]
        return torch.stack(losses).mean()

    def valid_logits(self) -> dict[str, Floats]:
        return self.model.logits(self._valid)

    def _features(self, batch: Indices) -> torch.Tensor:
        model = self.model
        return model.network.features(*model.encoder.pad([self._tokens[index] for index in batch], model.device))


class FrozenRows(Rows):
    """A frozen encoder's features never change, so they are computed once."""

    def __init__(self, model: EncoderClassifier, records: Sequence[Record], valid: Sequence[Record]) -> None:
        super().__init__(model, records, valid)
        features = run_by_length(model.network.features, model.encoder, self._tokens, model.device)
        self._cached = torch.from_numpy(features).float().to(model.device)
        self._valid_features = model.window_features(self._valid)

    def valid_logits(self) -> dict[str, Floats]:
        return self.model.classify(*self._valid_features)

    def _features(self, batch: Indices) -> torch.Tensor:
        return self._cached[batch]
