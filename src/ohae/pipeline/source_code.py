"""What a Python file does, apart from how it is written: its hash, and the modules that it can load."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ohae.errors import OhaeError

_NAMED_IN_A_STRING = re.compile(r"(ohae(?:\.\w+)+):\w+")


@cache
def statements_of(path: Path) -> list[ast.stmt]:
    try:
        return ast.parse(path.read_bytes()).body
    except SyntaxError as error:
        raise OhaeError(f"{path}, line {error.lineno}: {error.msg}") from None


def code_hash(statements: Iterable[ast.stmt]) -> str:
    """Comments, docstrings and formatting leave it as it is, and so does the version of Python."""
    return hashlib.sha256(ascii(_canonical(list(statements))).encode()).hexdigest()


def running_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """In no particular order."""
    waiting = list(nodes)
    for node in waiting:
        if _is_for_type_checkers(node):
            waiting += getattr(node, "orelse", ())
        else:
            yield node
            waiting += ast.iter_child_nodes(node)


def imported_names(nodes: Iterable[ast.AST], in_strings: bool = True) -> Iterator[str]:
    """Dotted names, of which some are no module. A string such as `ohae.files:read_json` names one too."""
    for node in nodes:
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(str(module), names):
                yield from (module, *(f"{module}.{alias.name}" for alias in names))
            case ast.Attribute(ast.Name(owner), attribute) if owner in ("layout", "params"):
                yield f"ohae.pipeline.{owner}.{attribute}"
            case ast.Constant(str(text)) if in_strings and (named := _NAMED_IN_A_STRING.fullmatch(text)):
                yield named[1]


def defining(statements: list[ast.stmt], names: Iterable[str]) -> list[ast.stmt]:
    """The imports, and the statements that define `names` and whatever those use, in the order of their names."""
    by_name = {name: statement for statement in statements if (name := _defined_name(statement))}
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) in by_name and name not in needed:
            needed.add(name)
            waiting += [node.id for node in ast.walk(by_name[name]) if isinstance(node, ast.Name)]
    imports = [statement for statement in statements if isinstance(statement, ast.Import | ast.ImportFrom)]
    return [*imports, *(by_name[name] for name in sorted(needed))]


def _defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return None


def _canonical(value: object) -> object:
    if isinstance(value, list):
        kept = (getattr(item, "orelse", None) if _is_for_type_checkers(item) else item for item in value)
        return [_canonical(item) for item in kept if item != [] and not _is_docstring(item)]
    if isinstance(value, ast.Constant):
        return ("Constant", value.value)
    if isinstance(value, ast.AST):
        # Later versions of Python add fields, which are empty in code that an earlier one accepts.
        fields = ((name, _canonical(field)) for name, field in ast.iter_fields(value))
        return (type(value).__name__, [(name, field) for name, field in fields if field not in (None, [])])
    return value


def _is_for_type_checkers(node: object) -> bool:
    return isinstance(node, ast.If) and isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
