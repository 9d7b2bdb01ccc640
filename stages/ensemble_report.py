"""Fit one task's ensembles on valid and save the selected one. Report them on dev, and write a Kaggle submission."""

from ohae.pipeline import params
from ohae.pipeline.ensembling import fit_ensemble, report_ensemble
from ohae.pipeline.stage import run


def main(task: str) -> None:
    fit_ensemble(task, params.ENSEMBLE.read())
    report_ensemble(task, params.ENSEMBLE.read(), params.BOOTSTRAP.read())


if __name__ == "__main__":
    run(main)
