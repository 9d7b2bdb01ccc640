"""run.py's decisions, with a fake in place of the environment's Python. Nothing is installed."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


class FakePython:
    """Records each command. One fails, with `status`, if it contains a text in `failing`."""

    def __init__(self):
        self.commands, self.folders = [], []
        self.failing, self.status = [], 1

    def call(self, *arguments, cwd=None):
        self.commands.append(" ".join(map(str, arguments)))
        self.folders.append(cwd)
        return self.status * any(text in self.commands[-1] for text in self.failing)

    def can(self, *arguments):
        return not any(text in " ".join(arguments) for text in self.failing)

    def with_(self, text):
        return [command for command in self.commands if text in command]


@pytest.fixture
def run(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT, module.VENV, module.BIN = tmp_path, tmp_path / ".venv", tmp_path / ".venv/bin"
    module.BIN.mkdir(parents=True)
    (module.BIN / ("python.exe" if os.name == "nt" else "python")).touch(0o755)
    (tmp_path / "pyproject.toml").write_text("", encoding="utf-8")
    (tmp_path / "constraints.txt").write_text("# Pins\ntorch==2.13.0\n", encoding="utf-8")
    module.has_nvidia_gpu = lambda: False
    monkeypatch.setattr(module.platform, "machine", lambda: "arm64")
    return module


@pytest.fixture
def python(run):
    fake = FakePython()
    run.python, run.python_can, run.ENVIRONMENT = fake.call, fake.can, {}
    return fake


@pytest.mark.parametrize(("variables", "compiles"), [({}, False), ({"PYTHONDONTWRITEBYTECODE": "1"}, True)])
def test_bytecode_is_compiled_ahead_only_if_imports_cannot_write_it(run, python, variables, compiles):
    run.ENVIRONMENT = variables
    run.set_up()
    [command] = python.commands
    assert ("--no-compile" not in command) == compiles


def test_only_a_finished_installation_is_skipped(run, python):
    python.failing = [".[dev]"]
    with pytest.raises(SystemExit, match="installation failed"):
        run.set_up()
    python.failing, python.commands = [], []
    run.set_up()
    run.set_up()
    assert len(python.with_(".[dev]")) == 1
    (run.ROOT / "pyproject.toml").write_text("# Changed", encoding="utf-8")
    run.set_up()
    assert len(python.with_(".[dev]")) == 2


def test_a_gpu_rules_out_only_the_cpu_build(run, python, capsys):
    run.has_nvidia_gpu = lambda: True
    run.set_up()
    [command] = python.with_("--no-deps")
    builds = ["2.13.0", "2.13.0+cu126", "2.13.0+cpu", "2.14.1"]
    assert list(Requirement(command.split()[-1]).specifier.filter(builds)) == builds[:2]
    assert "cannot use" not in capsys.readouterr().err


def test_a_gpu_with_only_the_cpu_build_on_offer_gets_that_and_a_warning(run, python, capsys):
    run.has_nvidia_gpu = lambda: True
    python.failing = ["!=", "cuda"]
    run.set_up()
    assert python.commands[-1].endswith(".[dev]")
    assert "PyTorch cannot use the NVIDIA GPU" in capsys.readouterr().err


@pytest.mark.parametrize("failure", [SystemExit(1), subprocess.CalledProcessError(1, "ensurepip")])
def test_a_venv_left_without_pip_is_finished_next_time(run, python, monkeypatch, failure):
    def create(folder, clear, with_pip, **_):
        assert with_pip and not clear
        (folder / "pyvenv.cfg").touch()
        if failures:
            raise failures.pop()
        python.failing = []

    failures, python.failing = [failure], ["-m pip"]
    monkeypatch.setattr(run.venv, "create", create)
    with pytest.raises(SystemExit, match="python3-venv"):
        run.set_up()
    run.set_up()
    assert (run.VENV / "installed").is_file()


def test_an_intel_mac_is_told_before_any_work(run, python, monkeypatch):
    monkeypatch.setattr(run.platform, "machine", lambda: "x86_64")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Intel Macs"):
        patch.setattr(sys, "platform", "darwin")
        run.set_up()
    assert python.commands == []


@pytest.mark.parametrize(
    ("arguments", "last"),
    [
        ("", "-m dvc repro"),
        ("evaluate", "-m dvc repro evaluate"),
        ("--force evaluate -s test", "-m dvc repro --force evaluate -s test"),
        ("repro test", "-m dvc repro test"),
        ("repro package", "-m dvc repro package"),
        ("-x test -k setup", "--no-loadscope-reorder -x -k setup"),
        ("setup", ".[dev]"),
    ],
)
def test_other_arguments_are_passed_on(run, python, arguments, last):
    assert run.main(arguments.split()) == 0
    assert python.commands[-1].endswith(last)


def test_only_a_lost_connection_turns_to_the_sample(run, python):
    python.failing, python.status = ["reachable.py"], 2
    assert run.run_pipeline(["--dry"]) == 2
    assert not python.with_("repro")
    python.status = 3
    assert run.run_pipeline(["--dry"]) == 0
    assert (python.commands[-1], python.folders[-1]) == ("-m dvc repro --dry", run.SAMPLE)


def test_package_replaces_the_shipped_model_whole_and_installs_nothing(run, python):
    made, shipped = run.ROOT / "data/models/packaged", run.ROOT / "src/ohae/packaged"
    shipped.mkdir(parents=True)
    (shipped / "old").touch()
    with pytest.raises(SystemExit, match="no model yet"):
        run.main(["package"])
    assert (shipped / "old").exists()
    made.mkdir(parents=True)
    (made / "ohae.json").write_bytes(b"{}\r\n")
    assert run.main(["package"]) == 0
    assert {path.name: path.read_bytes() for path in shipped.iterdir()} == {"ohae.json": b"{}\r\n"}
    assert python.commands == []
