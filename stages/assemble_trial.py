"""Collect exactly what one trial trains on."""

from ohae.files import write_json
from ohae.pipeline import params
from ohae.pipeline.recipes import augmentation_rows, recipe_rows, write_training_inputs
from ohae.pipeline.stage import run
from ohae.pipeline.trials import domains_of, trial


def main(study: str, name: str, percent: str = "100") -> None:
    its, domains = trial(study, name), domains_of(study, name)
    added = [row for row in augmentation_rows(its.variant.augment) if row.tags.get("domain") in (None, *domains)]
    added = added[: len(added) * int(percent) // 100]
    rows, training = recipe_rows(its.variant, added, domains), its.variant.training(params.TRAIN.read())
    write_training_inputs(its.inputs, rows, its.variant.outputs, training, its.mitigations_code)
    write_json(its.inputs / "facts.json", {"added": len(added)})


if __name__ == "__main__":
    run(main)
