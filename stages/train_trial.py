"""Train one trial."""

from ohae.pipeline import layout, params
from ohae.pipeline.fitting import fit_variant
from ohae.pipeline.stage import run
from ohae.pipeline.trials import trial


def main(study: str, name: str) -> None:
    its = trial(study, name)
    fit_variant(its.inputs, its.variant, params.TRAIN.read(), its.seed, layout.trained_trial(study, name))


if __name__ == "__main__":
    run(main)
