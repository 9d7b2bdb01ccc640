"""Writing a preset into params.yaml. A preset maps dotted keys to the values that replace `cpu`'s."""

import io
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ohae.errors import OhaeError
from ohae.files import write_text
from ohae.pipeline.params_file import read_yaml
from ohae.pipeline.upgrades import upgraded

DEFAULT = "cpu"
PRESETS = Path(__file__).with_name("presets")
# Keeps the values that a preset replaced, the user's edits among them, for the way back.
REPLACED = "params.cpu.yaml"
# As a value, this removes its key. The way back uses it for a key that a preset added.
_ABSENT = "(absent)"
BEFORE_UPGRADE = "params.old.yaml"
# 0.2's way back may name keys inside it.
_REMOVED_BLOCK = ["release", "blend", "linear"]
_HEADING = re.compile(r"\A# The `\w+` preset\.")


def preset_names() -> list[str]:
    return [DEFAULT, *sorted(path.stem for path in PRESETS.glob("*.yaml"))]


def require_preset(name: str) -> None:
    if name not in preset_names():
        raise OhaeError(f"there is no preset {name}; the choices are {', '.join(preset_names())}")


def apply_preset(project: Path, name: str) -> None:
    require_preset(name)
    path, replaced = project / "params.yaml", project / REPLACED
    if not path.is_file():
        raise OhaeError(f"{path} is missing: run this in a project, or make one with `ohae init`")
    params = _load(path)
    if replaced.is_file():
        _replace(params, _load(replaced))
    if name != DEFAULT:
        write_text(replaced, _dumped(_replace(params, _load(PRESETS / f"{name}.yaml"))))
    write_text(path, _HEADING.sub(f"# The `{name}` preset.", _dumped(params)))
    if name == DEFAULT:
        replaced.unlink(missing_ok=True)


def upgrade_params(project: Path) -> bool:
    """Rewrite the blocks that an earlier release wrote otherwise, since DVC reads the file itself. Says if it did."""
    path = project / "params.yaml"
    old = read_yaml(path)
    if (new := upgraded(old)) == old:
        return False
    params = _load(path)
    params.update({key: value for key, value in new.items() if value != old.get(key)})
    write_text(project / BEFORE_UPGRADE, path.read_text(encoding="utf-8"))
    write_text(path, _dumped(params))
    return True


def _replace(params: Any, values: Any) -> dict[str, Any]:
    """Returns the old values."""
    old = {}
    for key, value in values.items():
        *parents, last = key.split(".")
        block = params
        try:
            for parent in parents:
                block = block[parent]
            old[key] = block.get(last, _ABSENT)
        except (KeyError, TypeError, AttributeError):
            if parents == _REMOVED_BLOCK:
                continue
            raise OhaeError(f"params.yaml has no {key} for the preset to set") from None
        if value == _ABSENT:
            block.pop(last, None)
        else:
            block[last] = value
    return old


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 120
    yaml.representer.add_representer(type(None), lambda r, _: r.represent_scalar("tag:yaml.org,2002:null", "null"))
    return yaml


def _load(path: Path) -> Any:
    read_yaml(path)  # It names the line of a mistake.
    return _yaml().load(path.read_text(encoding="utf-8"))


def _dumped(value: Any) -> str:
    text = io.StringIO()
    _yaml().dump(value, text)
    return text.getvalue()
