"""A throwaway project in which the real `dvc` runs, on the sample corpus and a tiny encoder."""

import json
import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from functools import cache
from pathlib import Path

from ruamel.yaml import YAML

from ohae.pipeline.init.presets import apply_preset

ROOT = Path(__file__).parents[2]
_CHECKOUT = ["dvc.yaml", "params.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"]
_CHECKOUT += ["data/verdicts.tsv", "data/sample", "stages", "src", ".gitattributes"]
_CHECKOUT += ["experiments/comparisons/dvc.yaml", "experiments/trials/dvc.yaml"]


@cache
def _parsed(text):
    return YAML(typ="safe").load(text)


class Project:
    def __init__(self, folder):
        self.folder = folder
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        imported = [
            folder / "src" if (folder / "src").exists() else ROOT / "src",
            Path(__file__).with_name("in_stages"),
        ]
        self.environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
        self.environment |= {"PATH": path, "PYTHONPATH": os.pathsep.join(map(str, imported)), "PYTHONUTF8": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self.environment |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}

    @classmethod
    def checkout(cls, folder, preset):
        """Laid out as a clone is, in a git repository of its own."""
        for name in _CHECKOUT:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
        apply_preset(folder, preset)
        project = cls(folder)
        project.git("init", "--quiet", "--initial-branch", "main")
        return project

    def git(self, *arguments):
        return self.run("git", *arguments)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", "A run")

    def ohae(self, *arguments, check=True):
        return self.run(sys.executable, "-m", "ohae.cli.main", *arguments, check=check)

    def params(self):
        return deepcopy(_parsed(self.text("params.yaml")))

    def set(self, changes):
        """Set dotted keys in params.yaml."""
        params = self.params()
        for key, value in changes.items():
            *parents, last = key.split(".")
            block = params
            for parent in parents:
                block = block[parent]
            block[last] = value
        yaml = YAML(typ="safe")
        yaml.sort_base_mapping_type_on_output = False
        yaml.dump(params, self.folder / "params.yaml")

    def use_checkpoint(self, checkpoint):
        self.set({"encoders": {name: {"checkpoint": str(checkpoint)} for name in self.params()["encoders"]}})

    def run(self, *command, check=True):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, encoding="utf-8")
        assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return done

    def dvc(self, *arguments, check=True):
        return self.run(sys.executable, "-m", "dvc", *arguments, check=check)

    def repro(self, *arguments):
        """The stages that really ran, but for `fingerprint`, which always does."""
        printed = self.dvc("repro", *arguments).stdout
        return set(re.findall(r"Running stage '([^']+)'", printed)) - {"fingerprint"}

    def stale(self, *arguments):
        """The stages whose own dependencies have changed. Only `fingerprint` is run."""
        self.run(sys.executable, "stages/fingerprint.py")
        return set(json.loads(self.dvc("status", "--json", *arguments).stdout)) - {"fingerprint"}

    def append(self, path, text):
        with (self.folder / path).open("a", encoding="utf-8") as file:
            file.write(text)

    def text(self, path):
        return (self.folder / path).read_text(encoding="utf-8")

    def json(self, path):
        return json.loads(self.text(path))

    def results(self):
        files = (path for path in (self.folder / "metrics").rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in files}
