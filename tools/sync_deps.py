"""Rewrite the Python files in every stage's `deps` to be the ones that its script imports."""

import ast
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PIPELINES = [ROOT / "dvc.yaml", *sorted(ROOT.glob("experiments/*/dvc.yaml"))]
_MODULE_NAME = re.compile(r"ohae(\.\w+)+")  # As given to import_module.
_STAGE = re.compile(r"(?P<head>cmd: python (?P<script>\S+)[^\[]*?\n)(?P<indent> +)deps: \[(?P<deps>[^\]]*)\]")


def code_of(script: str) -> set[Path]:
    """The script and all the project's code that it can import, leaving out packages' docstring-only files."""
    found: set[Path] = set()
    waiting = [ROOT / script]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += filter(None, map(_file_of, _imported(path)))
    return {path for path in found if len(_tree(path).body) > 1}


def _imported(path: Path) -> Iterator[str]:
    for node in ast.walk(_tree(path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _MODULE_NAME.fullmatch(node.value):
            yield node.value


def _file_of(module: str) -> Path | None:
    stem = module.replace(".", "/")
    candidates = (ROOT / f"stages/{stem}.py", ROOT / f"src/{stem}.py", ROOT / f"src/{stem}/__init__.py")
    return next((path for path in candidates if path.is_file()), None)


@cache
def _tree(path: Path) -> ast.Module:
    return ast.parse(path.read_text(encoding="utf-8"))


def synced(pipeline: str) -> str:
    def rewrite(stage: re.Match[str]) -> str:
        data = [dep for dep in map(str.strip, stage["deps"].split(",")) if dep and not dep.endswith(".py")]
        code = sorted(path.relative_to(ROOT).as_posix() for path in code_of(stage["script"]))
        code.sort(key=lambda path: not path.startswith("stages/"))
        indent = stage["indent"]
        lines = textwrap.fill(
            f"deps: [{', '.join(data + code)}]", 120, initial_indent=indent, subsequent_indent=f"{indent}  "
        )
        return stage["head"] + lines

    return _STAGE.sub(rewrite, pipeline)


if __name__ == "__main__":
    for file in PIPELINES:
        file.write_text(synced(file.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
