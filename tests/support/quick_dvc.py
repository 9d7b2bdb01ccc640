"""The real `dvc`, except in how it writes a lock file.

DVC parses and rewrites the whole lock after every stage, in pure Python, which takes longer than a tiny stage does.
This parses it once, and writes it as JSON, which is YAML too.
"""

import json
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from dvc import dvcfile
from dvc.cli import main
from dvc.utils.serialize import load_yaml, modify_yaml


@cache
def _lock(path):
    return load_yaml(path) if Path(path).exists() else {}


@contextmanager
def _modify_lock(path, fs=None):
    yield _lock(path)
    Path(path).write_text(json.dumps(_lock(path), ensure_ascii=False, indent=1), encoding="utf-8")


if __name__ == "__main__":
    dvcfile.modify_yaml = lambda path, fs=None: (_modify_lock if path.endswith(".lock") else modify_yaml)(path, fs)
    sys.exit(main(sys.argv[1:]))
