"""List, with hashes, the code that each stage script imports. A stage depends on its list.

Naming the modules in dvc.yaml instead would double dvc.lock, which DVC parses and rewrites after every stage.
"""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import ohae
from common import run
from ohae.files import write_text

STAGES = Path(__file__).resolve().parent
PACKAGE = Path(ohae.__file__).resolve().parent
_MODULE_NAME = re.compile(r"ohae(\.\w+)+")
_FILE_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,60}")


def code_of(script: Path) -> dict[str, Path]:
    """The script, the modules that it can import, and the data files or folders that those name; by portable path."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _needs(path) if path.suffix == ".py" else ()
    named = {path.relative_to((STAGES if path.parent == STAGES else PACKAGE).parent).as_posix(): path for path in found}
    return dict(sorted(named.items()))


@cache
def _needs(path: Path) -> list[Path]:
    return [needed for node in _running(ast.parse(path.read_bytes())) for needed in _named_by(node, path.parent)]


def _running(node: ast.AST) -> Iterator[ast.AST]:
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _running(child)


def _named_by(node: ast.AST, folder: Path) -> Iterator[Path]:
    modules = []
    match node:
        case ast.Import(names):
            modules = [alias.name for alias in names]
        case ast.ImportFrom(str(module), names):
            modules = [module, *(f"{module}.{alias.name}" for alias in names)]
        case ast.Constant(str(text)) if _MODULE_NAME.fullmatch(text):  # As given to import_module.
            modules = [text]
        case ast.Constant(str(text)) if _FILE_NAME.fullmatch(text):
            if not (folder / text / "__init__.py").exists():
                yield from (path for path in [folder / text, *(folder / text).rglob("*")] if path.is_file())
    for module in modules:
        first, *rest = module.split(".")
        stem = PACKAGE.joinpath(*rest) if first == "ohae" else STAGES / module
        yield from (path for path in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py") if path.is_file())


def main() -> None:
    # A mitigation is imported by the name that a variant gives, so each has a list of its own.
    mitigations = {f"mitigations/{path.stem}": path for path in (PACKAGE / "training/mitigations").glob("*.py")}
    for listed, script in ({path.stem: path for path in STAGES.glob("*.py")} | mitigations).items():
        lines = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}\n" for name, path in code_of(script).items())
        write_text(Path(f"data/code/{listed}.txt"), "".join(lines))


if __name__ == "__main__":
    run(main)
