import platform
import subprocess
import sys

import pytest

FAULTS = """
import resource
from ohae.pipeline.stage import run

def count():
    bytearray(2**26)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    bytearray(2**26)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)

count()
run(count)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told")
def test_a_stage_reuses_a_large_block_without_faulting_its_pages_in_again():
    usual, in_a_stage = map(int, subprocess.check_output([sys.executable, "-c", FAULTS]).split())
    assert in_a_stage < usual / 4
