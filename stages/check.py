"""Refuse a misspelt or out-of-range parameter. Every costly stage waits for this one's output."""

import logging
import subprocess
import sys

from ohae.files import write_text
from ohae.pipeline import layout
from ohae.pipeline.checks import checked_parameters
from ohae.pipeline.stage import run


def main() -> None:
    parameters = checked_parameters()
    files, pages = parameters.sources.files.values(), parameters.sources.pages.values()
    if any(path.is_relative_to(layout.OWN) for path in [each.path for each in files] + [each.path for each in pages]):
        track_own_data()
    on_dev = "Selected on dev, as in the papers, so dev figures are optimistic."
    notes = [parameters.note, on_dev] if parameters.prepare.select_on == "dev" else [parameters.note]
    write_text(layout.NOTE, " ".join(notes).strip() + "\n")


def track_own_data() -> None:
    """So that `dvc push` carries it. Once it is tracked, `dvc repro` records its changes."""
    is_tracked = layout.OWN.with_suffix(".dvc").exists() or any(layout.OWN.rglob("*.dvc"))
    if not is_tracked and subprocess.call([sys.executable, "-m", "dvc", "add", layout.OWN]):
        logging.getLogger("ohae").warning("DVC does not track %s, so `dvc push` will not share it.", layout.OWN)


if __name__ == "__main__":
    run(main)
