"""Where a stage that trains keeps its checkpoints. They are no output, since DVC deletes those before a run."""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ohae.training.processes import Processes


@contextmanager
def checkpoints_for(model: Path) -> Iterator[Path]:
    """A folder for this model and this version of the stage's code. It goes once the block has saved the model."""
    folder = Path("data/checkpoints", model.relative_to("data/models"))
    lists = [Path(f"data/code/{Path(sys.argv[0]).stem}.txt"), *sorted(Path("data/code/mitigations").iterdir())]
    code = b"".join(path.read_bytes() for path in lists)
    yield folder / hashlib.sha256(code).hexdigest()[:16]
    if Processes().is_first:
        shutil.rmtree(folder, ignore_errors=True)
