"""Sharing each batch between the processes that `accelerate launch` starts. Without it there is one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, reduce

T = TypeVar("T")


class Processes:
    def __init__(self) -> None:
        state = PartialState(cpu=not torch.cuda.is_available())
        self.index: int = state.process_index
        self.count: int = state.num_processes
        self.is_first = self.index == 0
        self.share = slice(self.index, None, self.count)
        """This process's part of a batch's rows or keyword occurrences."""

    def from_first(self, compute: Callable[[], T]) -> T:
        """Computed by the first process alone, so that all of them decide alike."""
        result: T = broadcast_object_list([compute() if self.is_first else None])[0]
        return result

    def total(self, values: torch.Tensor) -> torch.Tensor:
        summed: torch.Tensor = reduce(values, "sum") if self.count > 1 else values
        return summed

    def add_up_gradients(self, parameters: Sequence[torch.nn.Parameter]) -> None:
        """DistributedDataParallel expects one forward pass per step, but a penalty adds some, on some processes."""
        if self.count > 1:
            own = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
            summed = self.total(torch.cat([gradient.flatten() for gradient in own]))
            for parameter, gradient in zip(parameters, summed.split([p.numel() for p in parameters]), strict=True):
                parameter.grad = gradient.view_as(parameter)
