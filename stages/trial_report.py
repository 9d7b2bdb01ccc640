"""Report one study of the trials: on valid, for choosing, and on dev and the test sets."""

from ohae.pipeline import params
from ohae.pipeline.stage import run
from ohae.pipeline.trial_reporting import report_study


def main(study: str) -> None:
    report_study(study, params.TRIALS.read(), params.SEEDS.read()[0])


if __name__ == "__main__":
    run(main)
