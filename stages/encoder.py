"""Download each checkpoint, and keep its first layers and the vocabulary that Korean needs."""

from ohae.models.encoder.checkpoints import prepare_encoder
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    for name, settings in params.ENCODERS.read().items():
        prepare_encoder(settings, layout.encoder(name))


if __name__ == "__main__":
    run(main)
