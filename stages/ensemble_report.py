"""Report one task's members and ensembles on dev, and write its Kaggle submission."""

from ohae.pipeline import params
from ohae.pipeline.ensemble_reporting import report_ensemble
from ohae.pipeline.stage import run


def main(task: str) -> None:
    report_ensemble(task, params.ENSEMBLE.read(), params.BOOTSTRAP.read())


if __name__ == "__main__":
    run(main)
