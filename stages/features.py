"""Write a trained member's last hidden state, for XGBoost."""

from ohae.pipeline import layout, params
from ohae.pipeline.features import write_features
from ohae.pipeline.stage import run


def main(name: str) -> None:
    trained = layout.trained_member(params.BOOSTED_MEMBERS.entry(name).member)
    write_features(layout.trained_model(trained), layout.features(name))


if __name__ == "__main__":
    run(main)
