"""What ohae-slim's wheel and sdist hold. .ci/slim installs the wheel and uses it."""

import tarfile
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
FULL, SLIM = (tomllib.loads((f / "pyproject.toml").read_text("utf-8"))["project"] for f in (ROOT, ROOT / "slim"))


def built(builder, project, folder):
    [path] = builder(str(project)).build(directory=str(folder), versions=["standard"])
    return path


def wheel_files(project, folder):
    with zipfile.ZipFile(built(WheelBuilder, project, folder)) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}


def test_the_two_packages_agree():
    assert all(SLIM[key] == FULL[key] for key in ("version", "license", "requires-python", "scripts"))
    assert set(SLIM["dependencies"]) < set(FULL["dependencies"])
    assert (ROOT / "slim/LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()


def test_every_dependency_has_a_pin_that_it_accepts():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    extras = [line for extra in FULL["optional-dependencies"].values() for line in extra if not line.startswith("ohae")]
    for needed in map(Requirement, FULL["dependencies"] + extras):
        assert pins[needed.name.replace(".", "-")] in needed.specifier, needed


def test_the_wheel_holds_the_whole_package_and_so_does_one_built_from_the_sdist(tmp_path):
    direct = wheel_files(ROOT / "slim", tmp_path / "direct")
    source = [path for path in (ROOT / "src/ohae").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    expected = {path.relative_to(ROOT / "src").as_posix() for path in source}
    assert {name for name in direct if ".dist-info/" not in name} == expected
    assert "ohae/serve/static/index.html" in direct

    with tarfile.open(built(SdistBuilder, ROOT / "slim", tmp_path)) as sdist:
        sdist.extractall(tmp_path / "unpacked", filter="data")
    [unpacked] = (tmp_path / "unpacked").iterdir()
    assert wheel_files(unpacked, tmp_path / "again") == direct
