"""What a stage really imports, opens and reads from params.yaml, set against what it declares."""

import json

from ruamel.yaml import YAML

# `fingerprint` always runs, and `check` depends on all of params.yaml.
_NOT_TRACED = ("stages/fingerprint.py", "stages/check.py")
# A study keeps its models here, and checks for itself what they were made from.
_KEPT = "data/trials"


def traces(folder):
    """By command. `in_stages/sitecustomize.py` writes them."""
    return {trace["command"]: trace for trace in (json.loads(path.read_bytes()) for path in folder.iterdir())}


def undeclared(project, by_command, locks):
    """By stage, the files and the keys that it used without declaring them."""
    stages = [each for lock in locks for each in YAML(typ="safe").load(project / lock)["stages"].items()]
    missing = {}
    for name, stage in stages:
        command = stage["cmd"].partition(" ")[2]
        if command not in _NOT_TRACED:
            trace, files = by_command[command], _declared_files(project, stage)
            keys = [*stage.get("params", {}).get("params.yaml", {})]
            keys += ["compared"] * ("data/code/compared.txt" in files)  # That file lists its names.
            if command.startswith("stages/trials.py"):
                # A study first repeats `check`, which opens every parameter and mitigation but shapes no output.
                keys, files = [*keys, ""], [*files, "src/ohae/training/mitigations"]
            missing[name] = [file for file in trace["files"] if not _within(file, files, "/")]
            missing[name] += [key for key in trace["keys"] if not _within(key, keys, ".")]
    return {name: used for name, used in missing.items() if used}


def _declared_files(project, stage):
    paths = [each["path"] for each in (*stage["deps"], *stage["outs"])]
    # inputs.json holds the hashes of the encoder and of the mitigations' code, and so stands for them.
    if any((project / path / "inputs.json").is_file() for path in paths):
        paths += ["data/encoders", "data/code/mitigations.txt"]
    code = [file.relative_to(project).as_posix() for file in project.glob("data/code/**/*.txt")]
    lists = [project / name for name in code if _within(name, paths, "/")]
    listed = [line.partition("  ")[2] for path in lists for line in path.read_text("utf-8").splitlines()]
    return [*paths, *listed, *(f"src/{name}" for name in listed), "params.yaml", _KEPT]


def _within(name, declared, separator):
    return any(name == each or name.startswith(each + separator) for each in declared)
