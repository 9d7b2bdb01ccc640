"""Refuse trials that do not fit the other parameters. The default run does not mind them."""

from ohae.files import write_text
from ohae.pipeline import layout
from ohae.pipeline.checks import checked_parameters
from ohae.pipeline.checks.variants import check_trials
from ohae.pipeline.stage import run


def main() -> None:
    check_trials(checked_parameters())
    write_text(layout.TRIALS_CHECKED, "")


if __name__ == "__main__":
    run(main)
