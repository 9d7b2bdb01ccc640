"""Collect exactly what one variant trains on, so that a change to another's inputs does not retrain it."""

import hashlib
from pathlib import Path

from common import params, run
from ohae.corpora.records import write_records
from ohae.files import read_json, write_json, write_text
from ohae.models.card import Provenance
from ohae.training.settings import TrainSettings, VariantSettings
from recipes import domain_names, pool_rows, recipe_rows


def main(name: str) -> None:
    variant, folder = params(f"variants.{name}", VariantSettings), Path(f"data/training/{name}")
    records = recipe_rows(variant, [row for pool in variant.augment for row in pool_rows(pool)], domain_names())
    write_records(folder / "rows.jsonl", records)
    provenance = Provenance(**read_json(Path("data/comments/provenance.json")))
    provenance = provenance.crediting(records, read_json(Path("data/corpus/credits.json")))
    write_json(folder / "provenance.json", provenance.model_dump())

    # dvc.yaml cannot name a variant's own encoder and mitigations as dependencies, so their hashes stand for them.
    encoder = Path("data/encoders", variant.training(params("train", TrainSettings)).encoder)
    inputs = [*sorted(encoder.iterdir()), *(Path(f"data/code/mitigations/{used}.txt") for used in variant.mitigations)]
    lines = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.as_posix()}\n" for path in inputs)
    write_text(folder / "inputs.txt", "".join(lines))


if __name__ == "__main__":
    run(main)
