"""AdamW and the two learning-rate schedules."""

from collections.abc import Iterable
from typing import Any, cast

import torch
from torch import nn
from transformers import get_linear_schedule_with_warmup

from ohae.models.encoder.network import Network
from ohae.training.processes import Processes
from ohae.training.settings import TrainSettings


class Optimiser:
    def __init__(self, network: Network, settings: TrainSettings, steps: int, used_ids: Iterable[int]) -> None:
        self._settings = settings
        table = cast(torch.nn.Embedding, network.transformer.get_input_embeddings())
        self._embeddings = None if settings.frozen else UsedEmbeddings(table, used_ids)
        words = [self._embeddings.parameter] if self._embeddings else []
        rest = [p for p in network.parameters() if p is not table.weight] if words else network.head_parameters()
        self.parameters = [*words, *rest]
        groups = [{"params": words, "factor": settings.embedding_factor}, {"params": rest, "factor": 1.0}]
        self._adam = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
        # One step longer, since the schedule starts and ends at zero, and steps count from 1.
        schedule = get_linear_schedule_with_warmup(self._adam, round(settings.warmup * steps), steps + 1)
        self._linear_share = schedule.lr_lambdas[0]
        self._halvings = 0
        self._last_score = float("-inf")

    def rate(self, step: int) -> float:
        """The learning rate of a step, counted from 1."""
        if self._settings.schedule == "halve_on_drop":
            return self._settings.learning_rate * 0.5**self._halvings
        return self._settings.learning_rate * float(self._linear_share(step))

    def gather_gradients(self, processes: Processes) -> None:
        if self._embeddings:
            self._embeddings.take_gradient()
        processes.add_up_gradients(self.parameters)

    def update(self, step: int) -> None:
        if self._settings.clip:
            torch.nn.utils.clip_grad_norm_(self.parameters, self._settings.clip, foreach=True)
        for group in self._adam.param_groups:
            group["lr"] = self.rate(step) * group["factor"]
        self._adam.step()
        self._adam.zero_grad()
        if self._embeddings:
            self._embeddings.write_back()

    def validated(self, score: float) -> None:
        self._halvings += score < self._last_score
        self._last_score = score

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "halvings": self._halvings, "last_score": self._last_score}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        self._halvings, self._last_score = state["halvings"], state["last_score"]


class UsedEmbeddings:
    def __init__(self, table: nn.Embedding, ids: Iterable[int]) -> None:
        table.sparse = True
        self._table = table.weight
        self._ids = torch.tensor(sorted(ids), device=self._table.device)
        self.parameter = nn.Parameter(self._table.detach()[self._ids])
        """What the optimiser updates."""

    def take_gradient(self) -> None:
        """Also reads the table's values, which a checkpoint may have replaced."""
        self.parameter.data, self.parameter.grad = self._table.detach()[self._ids], torch.zeros_like(self.parameter)
        if self._table.grad is not None:
            gradient = self._table.grad.coalesce()
            ids, values = gradient.indices()[0], gradient.values()
            used = torch.isin(ids, self._ids)
            self.parameter.grad.index_add_(0, torch.searchsorted(self._ids, ids[used]), values[used])
            self._table.grad = None

    def write_back(self) -> None:
        self._table.detach().index_copy_(0, self._ids, self.parameter.detach())
