"""Download a checkpoint, and keep its first layers and the vocabulary that Korean needs."""

from pathlib import Path

from common import params, run
from ohae.models.checkpoints import prepare_encoder
from ohae.models.settings import EncoderSettings


def main(name: str) -> None:
    prepare_encoder(params(f"encoders.{name}", EncoderSettings), Path(f"data/encoders/{name}"))


if __name__ == "__main__":
    run(main)
