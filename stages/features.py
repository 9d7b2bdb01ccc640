"""Write a trained member's last hidden state, for XGBoost."""

from ohae.pipeline import layout
from ohae.pipeline.features import write_features
from ohae.pipeline.stage import run


def main(name: str, member: str) -> None:
    write_features(layout.trained_model(layout.trained_member(member)), layout.features(name))


if __name__ == "__main__":
    run(main)
