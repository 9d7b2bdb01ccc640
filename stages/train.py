"""Train one variant with one seed."""

from ohae.pipeline import layout, params
from ohae.pipeline.fitting import fit_variant
from ohae.pipeline.stage import run


def main(name: str, seed: str) -> None:
    variant, folder = params.VARIANTS.entry(name), layout.trained(name, int(seed))
    fit_variant(layout.training_inputs(name), variant, params.TRAIN.read(), int(seed), folder)


if __name__ == "__main__":
    run(main)
