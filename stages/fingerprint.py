"""List, with hashes, the code that each stage runs. A stage depends on its list."""

import gc

from ohae.pipeline.fingerprints import write_fingerprints
from ohae.pipeline.stage import run


def main() -> None:
    gc.disable()  # The syntax trees last to the end, so collecting would only walk them again and again.
    write_fingerprints()


if __name__ == "__main__":
    run(main)
