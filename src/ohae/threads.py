"""How many threads the numeric libraries use, and keeping them from spinning while they wait."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

from ohae.errors import OhaeError

MAX_THREADS = 1024

_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS")
# A thread that spins takes the core from the one that it waits for, as soon as another process is busy.
_NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "KMP_BLOCKTIME": "0", "OPENBLAS_THREAD_TIMEOUT": "4"}
_CGROUP = Path("/sys/fs/cgroup")


def limit_threads(threads: int | None = None) -> int:
    """Set the whole process's number of threads, and return it. Call this before opening a model.

    With None, the environment's own settings win, and otherwise a container's CPU limit does.
    """
    if threads is not None and (type(threads) is not int or not 1 <= threads <= MAX_THREADS):
        raise OhaeError(f"threads must be a whole number from 1 to {MAX_THREADS}, not {threads!r}")
    for name, value in _NO_SPINNING.items():
        os.environ.setdefault(name, value)
    if threads is not None:
        os.environ.update(dict.fromkeys(_COUNTS, str(threads)))
        _resize_started_pools(threads)
    elif "OMP_NUM_THREADS" not in os.environ and (cpus := available_cpus()) < (os.cpu_count() or 1):
        for name in _COUNTS:
            os.environ.setdefault(name, str(cpus))
        _resize_started_pools(cpus, only_down=True)
    return thread_count()


def thread_count() -> int:
    """The number of threads for a library that takes it as an argument, such as ONNX Runtime."""
    setting = os.environ.get("OMP_NUM_THREADS", "")
    return int(setting) if setting.isdecimal() and int(setting) else available_cpus()


def available_cpus() -> int:
    """The CPUs that this process may run on, or its container's limit if that is lower."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        # With no limit, the quota is "max" in version 2 of cgroups and -1 in version 1.
        with suppress(OSError, ValueError):
            quota, period = (int(word) for name in files for word in (_CGROUP / name).read_bytes().split())
            if quota > 0:
                return min(cpus, max(1, math.floor(quota / period)))
    return cpus


def _resize_started_pools(threads: int, only_down: bool = False) -> None:
    """A library reads the environment once, as it is imported."""
    if (torch := sys.modules.get("torch")) and not (only_down and torch.get_num_threads() <= threads):
        torch.set_num_threads(threads)
    if "numpy" in sys.modules and not only_down:
        with suppress(ModuleNotFoundError):  # It comes with the full package.
            from threadpoolctl import threadpool_limits

            threadpool_limits(threads)
