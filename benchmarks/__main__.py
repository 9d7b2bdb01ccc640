"""Run the named benchmarks, or all of them, and update results.json."""

import json
import pkgutil
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Result
from benchmarks.machine import describe_machine
from benchmarks.results import record_result
from ohae.errors import OhaeError

FOLDER = Path(__file__).parent


def find_benchmarks(names: Sequence[str]) -> dict[str, Callable[[], Result]]:
    """A benchmark is a module of this package that defines `benchmark()`."""
    modules = [module.name for module in pkgutil.iter_modules([str(FOLDER)]) if not module.name.startswith("_")]
    wanted = [import_module(f"benchmarks.{name}") for name in names or modules if name in modules]
    found = {module.__name__.partition(".")[2]: module.benchmark for module in wanted if hasattr(module, "benchmark")}
    if unknown := [name for name in names if name not in found]:
        raise OhaeError(f"no benchmark is named {', '.join(unknown)}: there are {', '.join(find_benchmarks([]))}")
    return found


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    try:
        for name, benchmark in find_benchmarks(parser.parse_args().names).items():
            print(f"running {name}", file=sys.stderr)
            result = benchmark()
            record_result(FOLDER / "results.json", name, result, describe_machine())
            print(json.dumps({name: result}))
    except OhaeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
