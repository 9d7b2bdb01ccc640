"""List, with hashes, the code that each stage runs. A stage depends on its list."""

from ohae.pipeline.fingerprints import write_fingerprints
from ohae.pipeline.stage import run

if __name__ == "__main__":
    run(write_fingerprints)
