"""Set each comparison row, XGBoost member and ensemble beside its reference, in one table."""

from ohae.pipeline import params
from ohae.pipeline.ensemble_reporting import report_comparisons
from ohae.pipeline.stage import run


def main() -> None:
    report_comparisons(params.COMPARISONS.read(), params.ENSEMBLE.read(), params.BOOTSTRAP.read())


if __name__ == "__main__":
    run(main)
