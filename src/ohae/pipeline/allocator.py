"""Keeping freed memory for the next batch.

glibc returns each large tensor to the system, and faulting its pages in again takes a third of a training step.
"""

import ctypes
import platform

_TRIM_THRESHOLD, _MOST_MAPPINGS = -1, -4  # From malloc.h.


def keep_freed_memory() -> None:
    """It lasts as long as the process, so it suits a stage and not a library call."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MOST_MAPPINGS, 0)
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)
