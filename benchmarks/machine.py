"""The hardware that a result was measured on."""

import os
import platform
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import torch

# The instruction sets that change a model's speed, as Linux names them.
_FEATURES = {
    "avx2",
    "avx512f",
    "avx512_bf16",
    "avx512_vnni",
    "avx_vnni",
    "amx_bf16",
    "amx_int8",
    "asimd",
    "bf16",
    "i8mm",
}


def describe_machine() -> dict[str, Any]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cpuinfo = _linux_cpuinfo()
    flags = (cpuinfo.get("flags") or cpuinfo.get("Features", "")).split()
    features = _FEATURES.intersection(flags) or np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    processor = {"cpu": cpuinfo.get("model name") or _cpu_name(), "features": sorted(features), "cores": cores}
    return processor | ({"gpu": torch.cuda.get_device_name(), "torch": torch.__version__} if on_gpu() else {})


def on_gpu() -> bool:
    return torch.cuda.is_available()


def _linux_cpuinfo() -> dict[str, str]:
    path = Path("/proc/cpuinfo")
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}


def _cpu_name() -> str:
    if platform.system() == "Darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], encoding="utf-8").strip()
    return platform.processor() or platform.machine()
