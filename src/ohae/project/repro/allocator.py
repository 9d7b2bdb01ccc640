"""glibc returns each large tensor to the system, and faulting its pages in again takes a third of a training step."""

import os

_KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1)}


def keep_freed_memory_in_stages() -> None:
    """glibc reads these as a process starts. A user's own values stay."""
    for name, value in _KEEP_FREED_MEMORY.items():
        os.environ.setdefault(name, value)
