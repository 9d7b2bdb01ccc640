import os
import platform
import subprocess
import sys
from unittest.mock import patch

import pytest

from ohae.project.repro.allocator import keep_freed_memory_in_stages

FAULTS = """
import resource
block = bytearray(2**26)
del block
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
block = bytearray(2**26)
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


def page_faults():
    return int(subprocess.check_output([sys.executable, "-c", FAULTS]))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told")
def test_a_stage_reuses_a_large_block_without_faulting_its_pages_in_again():
    with patch.dict(os.environ, {k: v for k, v in os.environ.items() if not k.startswith("MALLOC_")}, clear=True):
        usual = page_faults()
        keep_freed_memory_in_stages()
        assert page_faults() < usual / 4
