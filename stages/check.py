"""Refuse a misspelt or out-of-range parameter. Every costly stage waits for this one's output."""

from ohae.files import write_text
from ohae.pipeline import layout
from ohae.pipeline.checks import checked_parameters
from ohae.pipeline.stage import run


def main() -> None:
    parameters = checked_parameters()
    on_dev = "Selected on dev, as in the papers, so dev figures are optimistic."
    notes = [parameters.note, on_dev] if parameters.prepare.select_on == "dev" else [parameters.note]
    write_text(layout.NOTE, " ".join(notes).strip() + "\n")


if __name__ == "__main__":
    run(main)
