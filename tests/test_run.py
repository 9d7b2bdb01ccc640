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
        self.commands, self.environments, self.folders = [], [], []
        self.failing, self.status = [], 1
        self.pip_config = ""

    def call(self, *arguments, cwd=None, env=None):
        self.commands.append(" ".join(map(str, arguments)))
        self.environments.append(env)
        self.folders.append(cwd)
        return self.status * any(text in self.commands[-1] for text in self.failing)

    def output(self, *arguments):
        if any(text in " ".join(arguments) for text in self.failing):
            return None
        return self.pip_config if "config" in arguments else "2.13.0+cpu\n"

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
    run.python, run.python_output, run.ENVIRONMENT = fake.call, fake.output, {}
    return fake


def test_pip_chooses_pytorch_and_uv_installs_the_rest_from_pips_sources(run, python):
    python.pip_config = "global.index-url='https://me:secret@index.example/simple'\n:env:.find-links='/a /b'"
    run.ENVIRONMENT = {"UV_TORCH_BACKEND": "auto", "UV_DEFAULT_INDEX": "https://other.example"}
    run.set_up()
    torch, _, rest = python.commands
    assert torch.startswith("-m pip install") and torch.endswith("--no-deps torch==2.13.0")
    assert rest.startswith("-m uv pip install") and "torch==2.13.0+cpu --editable .[dev]" in rest
    assert python.environments[-1] == {
        "UV_INDEX_URL": "https://me:secret@index.example/simple",
        "UV_FIND_LINKS": "/a,/b",
        "UV_INDEX_STRATEGY": "unsafe-best-match",
        "UV_NO_CONFIG": "1",
    }
    assert not python.with_("secret")


def test_the_real_pips_settings_are_read_in_its_order_even_when_it_is_quiet(run, tmp_path):
    lines = ["[global]", "quiet = 1", "index-url = g", "cert = g", "proxy = g", "find-links =", " C:\\a", " b"]
    lines += ["[install]", "index-url = i", "cert = i", "[download]", "proxy = d"]
    (tmp_path / "pip.conf").write_text("\n".join(lines), encoding="utf-8")
    run.BIN = Path(sys.executable).parent
    run.ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    run.ENVIRONMENT |= {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf"), "PIP_CERT": "e"}
    settings = run.pip_settings(run.python_output("-m", "pip", "config", "list"))
    assert (settings["proxy"], settings["index-url"], settings["cert"]) == ("g", "i", "e")
    assert run.uv_environment({"find-links": settings["find-links"]})["UV_FIND_LINKS"] == "C:\\a,b"


@pytest.mark.parametrize("setting", ["global.no-index='true'", "install.only-binary=':all:'"])
def test_a_setting_that_uv_would_miss_leaves_everything_to_pip(run, python, setting):
    python.pip_config = setting
    run.set_up()
    assert not python.with_(" uv")
    assert python.commands[-1].endswith("--editable .[dev]")


@pytest.mark.parametrize("failing", ["uv==", "-m uv"])
def test_pip_takes_over_if_uv_cannot_be_had_or_fails(run, python, failing):
    python.failing = [failing]
    run.set_up()
    assert python.commands[-1].startswith("-m pip install") and python.commands[-1].endswith(".[dev]")


@pytest.mark.parametrize(
    ("variables", "settings", "compiles"),
    [
        ({}, "", False),
        ({"PYTHONDONTWRITEBYTECODE": "1"}, "", True),
        ({"PYTHONDONTWRITEBYTECODE": "1"}, ":env:.compile='false'", False),
    ],
)
def test_bytecode_is_compiled_ahead_only_if_imports_cannot_write_it(run, python, variables, settings, compiles):
    run.ENVIRONMENT, python.pip_config = variables, settings
    run.set_up()
    assert ("--no-compile" not in python.commands[0]) == compiles
    assert ("UV_COMPILE_BYTECODE" in python.environments[-1]) == compiles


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
    assert python.with_("--no-deps")[-1].endswith(" torch==2.13.0")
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
        ("", "-m ohae.project.repro"),
        ("evaluate", "-m ohae.project.repro evaluate"),
        ("--force evaluate -s test", "-m ohae.project.repro --force evaluate -s test"),
        ("repro test", "-m ohae.project.repro test"),
        ("repro package", "-m ohae.project.repro package"),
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
    assert (python.commands[-1], python.folders[-1]) == ("-m ohae.project.repro --dry", run.SAMPLE)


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
