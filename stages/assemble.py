"""Collect exactly what each variant trains on, so that a change to another's inputs does not retrain it."""

from ohae.pipeline import layout, params
from ohae.pipeline.recipes import augmentation_rows, recipe_rows, write_training_inputs
from ohae.pipeline.stage import run


def main() -> None:
    for name, variant in params.VARIANTS.read().items():
        rows = recipe_rows(variant, augmentation_rows(variant.augment), params.DOMAINS.names())
        training = variant.training(params.TRAIN.read())
        write_training_inputs(layout.training_inputs(name), rows, variant.outputs, training, layout.variant_code(name))


if __name__ == "__main__":
    run(main)
