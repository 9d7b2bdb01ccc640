"""DVC parses params.yaml seven times for a stage, and rewrites all of dvc.lock after it, in pure Python.

That takes longer than a small stage does. Here each text is parsed once, and each entry of a lock is formatted once.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dvc.utils.serialize import dumps_yaml, modify_yaml, parse_yaml

from ohae.files import write_text

_STAGES = "stages"


@contextmanager
def remembered_yaml(memory: "YamlMemory") -> Iterator[None]:
    """Inside it, DVC reads and writes the same files as it does outside."""
    with (
        patch("dvc.utils.strictyaml.parse_yaml", memory.parse),
        patch("dvc.utils.serialize._yaml.parse_yaml", memory.parse),
        patch("dvc.dvcfile.modify_yaml", memory.modify),
    ):
        yield


class YamlMemory:
    def __init__(self) -> None:
        self._by_text: dict[str, Any] = {}
        self._formatted: dict[str, str] = {}

    def parse(self, text: str, path: str, typ: str = "safe") -> Any:
        if typ != "safe":
            return parse_yaml(text, path, typ)
        if text not in self._by_text:
            self._by_text[text] = parse_yaml(text, path)
        return deepcopy(self._by_text[text])

    @contextmanager
    def modify(self, path: str, fs: Any = None) -> Iterator[Any]:
        file = Path(path)
        if file.suffix != ".lock":
            with modify_yaml(path, fs) as content:
                yield content
            return
        # Read every time, since another DVC may have written to it while a stage ran.
        before = file.read_text(encoding="utf-8") if file.exists() else ""
        yield (lock := self.parse(before, path))
        after = "".join(self._block(key, value) for key, value in lock.items())
        write_text(file, after)
        del self._by_text[before]
        self._by_text[after] = lock

    def _block(self, key: str, value: Any) -> str:
        if key != _STAGES or not value:
            return str(dumps_yaml({key: value}))
        return f"{_STAGES}:\n" + "".join(self._entry({name: stage}) for name, stage in value.items())

    def _entry(self, entry: dict[str, Any]) -> str:
        if (key := repr(entry)) not in self._formatted:
            self._formatted[key] = dumps_yaml({_STAGES: entry}).removeprefix(f"{_STAGES}:\n")
        return self._formatted[key]
