"""Collect exactly what one variant trains on, so that a change to another's inputs does not retrain it."""

from pathlib import Path

from common import params, run
from ohae.corpora.records import read_records, write_records
from ohae.files import read_json, write_json
from ohae.models.card import Provenance
from ohae.training.settings import VariantSettings


def main(name: str) -> None:
    variant = params(f"variants.{name}", VariantSettings)
    penalised = read_json(Path("data/keywords.json"))["lists"][variant.soc.keywords] if variant.soc else []
    records = [
        record.tagged(occurrences=[found for found in record.tags["occurrences"] if found["keyword"] in penalised])
        for part in ["train", *(f"augment/{pool}" for pool in variant.augment)]
        for record in read_records(Path(f"data/contexts/{part}.jsonl"))
    ]
    write_records(Path(f"data/training/{name}/rows.jsonl"), records)
    provenance = Provenance(**read_json(Path("data/comments/provenance.json")))
    provenance = provenance.crediting(records, read_json(Path("data/corpus/credits.json")))
    write_json(Path(f"data/training/{name}/provenance.json"), provenance.model_dump())


if __name__ == "__main__":
    run(main)
