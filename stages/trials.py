"""Train one study's trials, and report them: on valid, for choosing, and on dev and the test sets."""

from ohae.pipeline.checks import check_trials, checked_parameters
from ohae.pipeline.stage import run
from ohae.pipeline.trials import run_study


def main(study: str) -> None:
    parameters = checked_parameters()
    check_trials(parameters)
    run_study(study, parameters.trials)


if __name__ == "__main__":
    run(main)
