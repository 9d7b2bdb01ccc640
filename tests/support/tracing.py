"""What a stage really imports, opens and reads from params.yaml, set against what it declares."""

import json
import os
import sys
from pathlib import Path

from ruamel.yaml import YAML

# `fingerprint` always runs. The checks read all of params.yaml, which they declare without naming its keys.
_NOT_TRACED = ("stages/fingerprint.py", "stages/check.py", "stages/check_trials.py")


def start():
    """Call this in the stage's process. The result writes the trace to a file."""
    from ohae.pipeline import params_file

    opened, keys, validated = set(), set(), params_file.validated

    def on_event(event, arguments):
        if event == "open" and isinstance(arguments[0], str | Path) and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            opened.add(Path(arguments[0]).absolute())

    def read_key(kind, its_keys, *root):
        keys.add(".".join(its_keys))
        return validated(kind, its_keys, *root)

    def write(path):
        modules = [module.__file__ for name, module in sys.modules.items() if name.split(".")[0] == "ohae"]
        if not keys:  # Then only this tracer wanted it.
            modules.remove(params_file.__file__)
            opened.discard(Path(params_file.__file__))
        files = [file for file in map(Path, [*modules, *opened]) if file.is_relative_to(Path.cwd()) and file.is_file()]
        names = sorted({file.relative_to(Path.cwd()).as_posix() for file in files if file.suffix != ".pyc"})
        path.write_text(json.dumps({"command": " ".join(sys.argv), "files": names, "keys": sorted(keys)}), "utf-8")

    params_file.validated = read_key
    sys.addaudithook(on_event)
    return write


def undeclared(project, traces, locks):
    """By stage, the files and the keys that it used without declaring them."""
    found = [json.loads(path.read_bytes()) for path in traces.iterdir()]
    by_command = {trace["command"]: trace for trace in found}
    stages = [each for lock in locks for each in YAML(typ="safe").load(project / lock)["stages"].items()]
    missing = {}
    for name, stage in stages:
        command = stage["cmd"].partition(" ")[2]
        if command not in _NOT_TRACED:
            trace, files = by_command[command], _declared_files(project, stage)
            keys = stage.get("params", {}).get("params.yaml", {})
            missing[name] = [file for file in trace["files"] if not _within(file, files, "/")]
            missing[name] += [key for key in trace["keys"] if not _within(key, keys, ".")]
    return {name: used for name, used in missing.items() if used}


def _declared_files(project, stage):
    paths = [each["path"] for each in (*stage["deps"], *stage["outs"])]
    # inputs.json holds the hashes of the encoder and of the mitigations' code, and so stands for them.
    if any((project / path / "inputs.json").is_file() for path in paths):
        paths += ["data/encoders", "data/code/mitigations.txt"]
    lists = [project / path for path in paths if path.startswith("data/code/")]
    listed = [line.partition("  ")[2] for path in lists for line in path.read_text("utf-8").splitlines()]
    return [*paths, *listed, *(f"src/{name}" for name in listed), "params.yaml"]


def _within(name, declared, separator):
    return any(name == each or name.startswith(each + separator) for each in declared)
