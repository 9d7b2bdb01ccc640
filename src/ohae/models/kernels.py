"""Quicker matrix products for scoring on a CPU."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from ohae.errors import OhaeError

_VECTORS = torch.backends.cpu.get_cpu_capability() if torch.backends.mkldnn.is_available() else ""
CAN_QUANTISE = _VECTORS.startswith("AVX")
_LARGEST_INPUT, _ZERO = 127, 128
# Without VNNI, pairs of products are summed in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 127 if torch.cpu._is_vnni_supported() else 63


class OneDnnLinear(TorchFunctionMode):
    """Runs fp32 linear layers in oneDNN where there is AVX-512, which MKL leaves unused on AMD's processors."""

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        is_linear = function is nn.functional.linear and len(args) == 3
        if is_linear and _VECTORS == "AVX512" and args[0].is_cpu and args[0].dtype == torch.float32:
            return torch.ops.mkldnn._linear_pointwise(args[0].contiguous(), *args[1:], "none", [], "")
        return function(*args, **kwargs or {})


class Int8Linear(nn.Module):
    """Each token has a scale of its own, so that one text's outliers cannot blur another's score."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scale = _scale(weight, _LARGEST_WEIGHT)
        packed = torch.ops.onednn.qlinear_prepack((weight / scale).round().to(torch.int8), None)
        self._weight = (packed, scale.flatten(), torch.zeros(len(weight), dtype=torch.long))
        self._bias = torch.zeros(()) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, -2)
        scale = _scale(rows, _LARGEST_INPUT)
        # The cast truncates, so adding a half rounds.
        unsigned = (rows * scale.reciprocal()).add_(_ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, _ZERO, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scale, out=product).view(*inputs.shape[:-1], -1)


def quantise(encoder: nn.Module) -> None:
    """In place, and for scoring only."""
    if not CAN_QUANTISE:
        raise OhaeError("quantising needs an x86 processor with AVX2")
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))


def _scale(rows: torch.Tensor, largest: int) -> torch.Tensor:
    extreme = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    return extreme.clamp_(min=1e-12).div_(largest)
