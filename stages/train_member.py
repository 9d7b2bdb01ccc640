"""Train one encoder member of the ensembles."""

from ohae.pipeline import layout, params
from ohae.pipeline.fitting import fit_member
from ohae.pipeline.stage import run


def main(name: str) -> None:
    fit_member(params.ENCODER_MEMBERS.entry(name), layout.trained_member(name))


if __name__ == "__main__":
    run(main)
