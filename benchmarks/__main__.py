"""Run the named benchmarks, or all of them, and update results.json, or results_gpu.json on a GPU."""

import json
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

# It imports PyTorch, which reads then how its threads wait. ohae would change that for the peers too.
from benchmarks.machine import describe_machine, on_gpu
from benchmarks.results import record_result
from ohae.errors import OhaeError

FOLDER = Path(__file__).parent
RESULTS = FOLDER / ("results_gpu.json" if on_gpu() else "results.json")


def chosen_benchmarks(names: Sequence[str]) -> Sequence[str]:
    """A benchmark is a module here that defines `benchmark()`. It is imported only when its turn comes."""
    known = sorted(path.stem for path in FOLDER.glob("*.py") if re.search(rb"(?m)^def benchmark\(", path.read_bytes()))
    if unknown := [name for name in names if name not in known]:
        raise OhaeError(f"no benchmark is named {', '.join(unknown)}: choose from {', '.join(known)}")
    return names or known


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    try:
        names = chosen_benchmarks(parser.parse_args().names)
        for name in names:
            print(f"running {name}", file=sys.stderr)
            started = perf_counter()
            with patch.dict(os.environ):
                result = import_module(f"benchmarks.{name}").benchmark()
            print(f"{name} took {perf_counter() - started:.0f} s", file=sys.stderr)
            record_result(RESULTS, name, result, describe_machine())
            print(json.dumps({name: result}))
    except OhaeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
