"""Download a checkpoint, and keep its first layers and the vocabulary that Korean needs."""

from ohae.models.encoder.checkpoints import prepare_encoder
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main(name: str) -> None:
    prepare_encoder(params.ENCODERS.entry(name), layout.encoder(name))


if __name__ == "__main__":
    run(main)
