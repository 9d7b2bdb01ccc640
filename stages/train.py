"""Train one of the thesis's variants with one seed."""

import shutil
from pathlib import Path

from common import params, run
from ohae.corpora.records import read_records
from ohae.corpora.tasks import BINARY
from ohae.files import read_json, write_json
from ohae.models.card import Provenance, write_card
from ohae.training.loop import train
from ohae.training.processes import Processes
from ohae.training.settings import TrainSettings, VariantSettings
from resuming import checkpoints_for


def main(name: str, seed: str) -> None:
    variant = params(f"variants.{name}", VariantSettings)
    settings = variant.training(params("train", TrainSettings))
    records = read_records(Path(f"data/training/{name}/rows.jsonl"))
    valid = read_records(Path("data/comments/valid.jsonl"))
    penalties = list(variant.mitigations.values())
    encoder, folder = Path(f"data/encoders/{settings.encoder}"), Path(f"data/models/{name}/{seed}")
    with checkpoints_for(folder) as checkpoints:
        trained = train(encoder, [BINARY], records, valid, settings, int(seed), penalties, checkpoints)
        if not Processes().is_first:
            return
        shutil.copytree("data/sampler", folder / "sampler")
        trained.model.save(folder)
        method = f"The variant `{name}`, seed {seed}: {trained.model.origin}, tuned with `{variant}`."
        provenance = Provenance(**read_json(Path(f"data/training/{name}/provenance.json")))
        write_card(folder, method, provenance, trained.valid)
        write_json(Path(f"data/curves/{name}/{seed}.json"), trained.curve)


if __name__ == "__main__":
    run(main)
