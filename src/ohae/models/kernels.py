"""Quicker matrix products for scoring on a CPU."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

_INT8_LIMIT = 127
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


class OneDnnLinear(TorchFunctionMode):
    """Runs fp32 linear layers in oneDNN. PyTorch's default, MKL, is half as fast on AMD's processors."""

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        is_linear = function is nn.functional.linear and len(args) == 3
        if is_linear and _HAS_ONEDNN and args[0].is_cpu and args[0].dtype == torch.float32:
            return torch.ops.mkldnn._linear_pointwise(args[0].contiguous(), *args[1:], "none", [], "")
        return function(*args, **kwargs or {})


class Int8Linear(nn.Module):
    """Each token has a scale of its own, so that one text's outliers cannot blur another's score."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scale = _to_int8(linear.weight.detach())
        self._weight, self._scale = weight.t(), scale.t()
        self._bias = torch.zeros(()) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scale = _to_int8(inputs.flatten(0, -2))
        product = torch._int_mm(rows, self._weight).float().mul_(scale)
        return torch.addcmul(self._bias, product, self._scale, out=product).unflatten(0, inputs.shape[:-1])


def quantise(encoder: nn.Module) -> None:
    """In place, and for scoring only."""
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))


def _to_int8(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    scale = largest.clamp_(min=1e-12).div_(_INT8_LIMIT)
    return (rows * scale.reciprocal()).round_().to(torch.int8), scale
