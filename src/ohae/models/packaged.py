"""The model that ships inside the package, and is used when none is named."""

from pathlib import Path

from ohae.errors import OhaeError
from ohae.models.saved import MANIFEST

FOLDER = Path(__file__).parents[1] / "packaged"
NAME = "packaged"
"""What results call it, since its folder's path means nothing to their readers."""


def packaged_folder() -> Path:
    if not (FOLDER / MANIFEST).is_file():
        raise OhaeError("this copy of ohae has no packaged model: name a model, or install ohae again")
    return FOLDER
