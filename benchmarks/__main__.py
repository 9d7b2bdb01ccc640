"""Run the named benchmarks, or all of them, and update results.json and the manual, or results_gpu.json on a GPU."""

import json
import os
import re
import sys
from argparse import ArgumentParser
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from unittest.mock import patch

# It imports PyTorch, which reads then how its threads wait. ohae would change that for the peers too.
from benchmarks.machine import describe_machine, on_gpu
from benchmarks.results import record_result, show_result
from ohae.errors import OhaeError

FOLDER = Path(__file__).parent
RESULTS = FOLDER / ("results_gpu.json" if on_gpu() else "results.json")
PAGE = FOLDER.parent / "docs/reference/speed.md"


def known_benchmarks() -> dict[str, str]:
    """Each is `benchmark_NAME()` in any module here, or `benchmark()` in NAME.py, and is imported on its turn."""
    return {
        name or path.stem: f"benchmarks.{path.stem}:{function}"
        for path in sorted(FOLDER.glob("*.py"))
        for function, name in re.findall(r"(?m)^def (benchmark(?:_(\w+))?)\(", path.read_text(encoding="utf-8"))
    }


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    names, known = parser.parse_args().names, known_benchmarks()
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no benchmark is named {', '.join(unknown)}: choose from {', '.join(known)}")
    try:
        for name in names or known:
            print(f"running {name}", file=sys.stderr)
            started = perf_counter()
            with patch.dict(os.environ):
                result = resolve_name(known[name])()
            print(f"{name} took {perf_counter() - started:.0f} s", file=sys.stderr)
            record_result(RESULTS, name, result, describe_machine())
            if not on_gpu():
                show_result(PAGE, name, result)
            print(json.dumps({name: result}))
    except OhaeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
