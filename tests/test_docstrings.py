"""Every example in a docstring runs, and every public name has one."""

import doctest
import inspect
from importlib import import_module
from pathlib import Path

import pytest

import ohae

SOURCE = Path(ohae.__file__).parent
MODULES = [
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(SOURCE.rglob("*.py"))
    if b">>> " in path.read_bytes()
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.setenv("OHAE_CACHE", str(tmp_path / "cache"))
    runner = doctest.DocTestRunner(verbose=False)
    for example in doctest.DocTestFinder().find(import_module(module), globs={}):
        (tmp_path / example.name).mkdir()
        monkeypatch.chdir(tmp_path / example.name)
        runner.run(example)
    assert runner.tries and not runner.failures


def test_every_public_name_has_an_example():
    public = {name: getattr(ohae, name) for name in ohae.__all__ if name not in ("__version__", "OhaeError")}
    methods = inspect.getmembers(ohae.Model, inspect.isfunction)
    public |= {f"Model.{name}": method for name, method in methods if not name.startswith("_")}
    assert not [name for name, thing in public.items() if ">>> " not in (thing.__doc__ or "")]
