"""Dropout that is quick on a CPU, where drawing a random number for each unit takes a sixth of a step."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


class CheapDropout(TorchFunctionMode):
    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if function is torch.nn.functional.dropout and args[0].is_cpu and kwargs["training"] and kwargs["p"]:
            return _dropped(args[0], kwargs["p"])
        return function(*args, **kwargs or {})


def _dropped(units: torch.Tensor, rate: float) -> torch.Tensor:
    """Each 64-bit draw decides four units."""
    draws = torch.empty(-(-units.numel() // 4), dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    kept = draws[: units.numel()].ge_(round(rate * 2**16) - 2**15)
    return units * kept.view(units.shape).to(units.dtype).mul_(1 / (1 - rate))
