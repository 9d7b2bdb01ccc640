"""Fit one task's ensembles on valid, select one, and save it with every method's predictions."""

from ohae.pipeline import params
from ohae.pipeline.ensembling import fit_ensemble
from ohae.pipeline.stage import run


def main(task: str) -> None:
    fit_ensemble(task, params.ENSEMBLE.read())


if __name__ == "__main__":
    run(main)
