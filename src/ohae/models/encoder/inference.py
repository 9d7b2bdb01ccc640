"""Running a network over many texts: choosing the device, and batching by length."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from ohae.models.encoder.tokens import TextEncoder, Tokens, length_batches
from ohae.models.protocol import Floats

Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bf16(device: torch.device) -> bool:
    """Emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    has = torch.cpu.get_capabilities().get
    # On Intel's processors without AMX, bf16 trains at half of fp32's speed. Only AMD's have SSE4a.
    return bool(has("amx_bf16") or (has("avx512_bf16") and has("sse4a")))


def mixed_precision(device: torch.device) -> torch.autocast:
    """Inside it, matrices are multiplied in bf16 where that is quicker."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device))


def run_by_length(forward: Forward, encoder: TextEncoder, rows: Sequence[Tokens], device: torch.device) -> Floats:
    """`forward` on each of one or more rows, in their order, with little padding."""
    order = sorted(range(len(rows)), key=lambda index: len(rows[index].ids))
    with torch.inference_mode():
        outputs = [forward(*encoder.pad(batch, device)).cpu() for batch in length_batches([rows[i] for i in order])]
    results: Floats = torch.cat(outputs).double().numpy()[np.argsort(order)]
    return results
