"""Making a stage fail while it writes its outputs."""

import os
import resource
import signal
import sys
import time


def arrange(fault, group):
    """`group` is the process group of the `dvc` that runs the stage."""
    if fault == "full_disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        return
    written = []

    def strike(event, arguments):
        is_write = event == "open" and str(arguments[0]).startswith(("data", "metrics")) and arguments[2] & os.O_CREAT
        if is_write or (event == "os.rename" and written):
            written.append(arguments[0])
            # At the second step, one file is whole or nearly so, and the stage is not finished.
            if len(written) == 2:
                os.killpg(group, getattr(signal, fault))
                time.sleep(30)

    sys.addaudithook(strike)
