"""The files that a project starts from. A wheel carries them; an editable install uses the checkout's own."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
