"""A throwaway project in which the real `dvc` runs, on the sample corpus and a tiny encoder."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

from ohae.project.presets import apply_preset

ROOT = Path(__file__).parents[2]
_CHECKOUT = ["dvc.yaml", "params.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"]
_CHECKOUT += ["data/verdicts.tsv", "data/sample", "experiments/comparisons/dvc.yaml", "stages", "src"]


class Project:
    def __init__(self, folder, package=None):
        """`package` is the folder from which the stages import ohae."""
        self.folder = folder
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.environment = os.environ | {"PATH": path, "PYTHONPATH": str(package or folder / "src"), "PYTHONUTF8": "1"}

    @classmethod
    def checkout(cls, folder, preset):
        """Laid out as a clone is, in a git repository of its own."""
        for name in _CHECKOUT:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
        apply_preset(folder, preset)
        project = cls(folder)
        project.run("git", "init", "--quiet")
        return project

    def params(self):
        return YAML(typ="safe").load(self.folder / "params.yaml")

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
        """The stages that really ran."""
        return set(re.findall(r"Running stage '([^']+)'", self.dvc("repro", *arguments).stdout))

    def text(self, path):
        return (self.folder / path).read_text(encoding="utf-8")

    def json(self, path):
        return json.loads(self.text(path))

    def results(self):
        files = (path for path in (self.folder / "metrics").rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in files}
