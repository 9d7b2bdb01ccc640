"""A throwaway project in which the real `dvc` runs, on the sample corpus and a tiny encoder."""

import atexit
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from copy import deepcopy
from functools import cache
from pathlib import Path

from ruamel.yaml import YAML

from ohae.pipeline.init.presets import apply_preset

ROOT = Path(__file__).parents[2]
_CHECKOUT = ["dvc.yaml", "params.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"]
_CHECKOUT += ["data/verdicts.tsv", "data/sample", "stages", "src"]


@cache
def _parsed(text):
    return YAML(typ="safe").load(text)


@cache
def _warm(kind, _key=None):
    """A command that runs a script as Python does, in a fork of a `support.warm` server of that kind."""
    folder, warm = Path(tempfile.mkdtemp()), Path(__file__).with_name("warm.py")
    environment = os.environ | {"PYTHONUTF8": "1", "TRANSFORMERS_VERBOSITY": "error"}
    server = subprocess.Popen([sys.executable, "-P", warm, folder / kind], stdout=subprocess.PIPE, env=environment)
    atexit.register(lambda: (server.kill(), shutil.rmtree(folder)))
    assert server.stdout.readline() == b"ready\n"
    return sys.executable, "-SP", str(warm), str(folder / kind)


@cache
def _warm_python(key):
    """A folder with a `python` that hands stage scripts to `support.warm`."""
    command = _warm("stages", key)
    python = Path(command[-1]).with_name("python")
    python.write_text(
        f'#!/bin/sh\ncase "$1" in stages/*) exec {shlex.join(command)} "$@";; esac\nexec "{sys.executable}" "$@"\n',
        encoding="utf-8",
    )
    python.chmod(0o755)
    return python.parent


class Project:
    def __init__(self, folder, package=None):
        """`package` is the folder from which the stages import ohae."""
        self.folder, self._package = folder, package
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.environment = os.environ | {"PATH": path, "PYTHONPATH": str(package or folder / "src"), "PYTHONUTF8": "1"}

    @classmethod
    def checkout(cls, folder, preset):
        """Laid out as a clone is, in a git repository of its own. It lacks `experiments`, which slows DVC down."""
        for name in _CHECKOUT:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
        apply_preset(folder, preset)
        project = cls(folder)
        project.git("init", "--quiet", "--initial-branch", "main")
        return project

    @classmethod
    def lean(cls, folder, checkpoint):
        """The sample preset cut down to one domain, one variant and one ensemble."""
        project = cls.checkout(folder, "sample")
        project.use_checkpoint(checkpoint)
        files = {name: project.params()["sources"]["files"][name] for name in ("comments", "news_lines")}
        project.set({"sources.files": files, "sources.pages": {}, "domains": {"news": {"max_documents": None}}})
        project.set({"sample.substitute_in": [], "augment.pools": {}, "variants": {"baseline": {}}})
        project.set(
            {"members.encoders": {}, "comparisons.rows": {}, "ensemble.tasks": {"hate": {"members": ["ngram"]}}}
        )
        project.set({"release.packaged.pool": {"news": 20}, "release.packaged.recipe": {}})
        project.set({"release.blend.linear.harmless": {"news": 0.3}})
        project.set({"train.learning_rate": 0.005, "train.epochs": 4, "release.blend.shares": []})
        return project

    def git(self, *arguments):
        return self.run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments)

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

    def run(self, *command, check=True, warm=False):
        environment = dict(self.environment)
        if warm and sys.platform == "linux":
            # An installed package gets a server of its own, and so another hash seed than the checkout's.
            environment["PATH"] = f"{_warm_python(bool(self._package))}{os.pathsep}{environment['PATH']}"
        options = {"capture_output": True, "encoding": "utf-8", "start_new_session": True}
        done = subprocess.run(command, cwd=self.folder, env=environment, **options)
        assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return done

    def dvc(self, *arguments, check=True):
        python = _warm("dvc") if sys.platform == "linux" else (sys.executable, "-P")
        dvc = (*python, Path(__file__).with_name("quick_dvc.py"))
        return self.run(*dvc, *arguments, check=check, warm=arguments[0] in ("repro", "exp"))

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
