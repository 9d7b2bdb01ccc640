"""Copy the installed package into a project made by `ohae init`, for the other stages to depend on."""

import shutil
from pathlib import Path

import ohae

if __name__ == "__main__":
    shutil.copytree(Path(ohae.__file__).parent, "src/ohae", ignore=shutil.ignore_patterns("__pycache__", "template"))
