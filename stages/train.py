"""Train one of the thesis's variants with one seed."""

import shutil
from pathlib import Path

from common import params, run
from ohae.corpora.records import read_records
from ohae.corpora.tasks import BINARY
from ohae.files import read_json, write_json
from ohae.models.card import Provenance, write_card
from ohae.training.loop import train
from ohae.training.settings import TrainSettings, VariantSettings
from ohae.training.soc_penalty import SocPenalty


def main(name: str, seed: str) -> None:
    settings, variant = params("train", TrainSettings), params(f"variants.{name}", VariantSettings)
    records, valid = (
        read_records(Path(f"data/training/{name}/rows.jsonl")),
        read_records(Path("data/comments/valid.jsonl")),
    )
    penalties = [SocPenalty(variant.soc)] if variant.soc else []
    trained = train(Path(f"data/encoders/{settings.encoder}"), [BINARY], records, valid, settings, int(seed), penalties)

    folder = Path(f"data/models/{name}/{seed}")
    shutil.copytree("data/sampler", folder / "sampler")
    trained.model.save(folder)
    method = f"The variant `{name}`, seed {seed}: {trained.model.origin}, tuned with `{variant.model_dump_json()}`."
    write_card(folder, method, Provenance(**read_json(Path(f"data/training/{name}/provenance.json"))), trained.valid)
    write_json(Path(f"data/curves/{name}/{seed}.json"), trained.curve)


if __name__ == "__main__":
    run(main)
