"""Refuse a misspelt or out-of-range parameter. Every costly stage waits for this one's output."""

from common import NOTE, params, run
from ohae.files import write_text
from parameters import Parameters


def main() -> None:
    parameters = params("", Parameters)
    on_dev = "Selected on dev, as in the papers, so dev figures are optimistic."
    notes = [parameters.note, on_dev] if parameters.prepare.select_on == "dev" else [parameters.note]
    write_text(NOTE, " ".join(notes).strip() + "\n")


if __name__ == "__main__":
    run(main)
