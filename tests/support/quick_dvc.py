"""The real `dvc`, reading and writing YAML as run.py has it do. It and its stages are forked by `support.warm`.

A test calls DVC many times on the same files, so what one call has parsed is kept for the next.
"""

import gc
import pickle
import sys
from pathlib import Path

if __name__ == "__main__":
    gc.set_threshold(100_000)  # Looking for garbage takes a good part of a short call.
    from dvc.cli import main

    from ohae.project.repro.yaml_memory import YamlMemory, remembered_yaml

    kept = Path(".dvc/tmp/yaml.pickle")
    memory = pickle.loads(kept.read_bytes()) if kept.exists() else YamlMemory()
    with remembered_yaml(memory):
        status = main(sys.argv[1:])
    kept.parent.mkdir(exist_ok=True)
    kept.write_bytes(pickle.dumps(memory))
    sys.exit(status)
