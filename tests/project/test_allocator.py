import platform
import subprocess
import sys

import pytest

FAULTS = """
import resource
{}
block = bytearray(2**26)
del block
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
block = bytearray(2**26)
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


def page_faults(first):
    return int(subprocess.check_output([sys.executable, "-c", FAULTS.format(first)]))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told")
def test_a_stage_reuses_a_large_block_without_faulting_its_pages_in_again():
    assert page_faults("from ohae.pipeline.stage import run; run(lambda: None)") < page_faults("") / 4
