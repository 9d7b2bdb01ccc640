"""Fit XGBoost on a member's hidden state, and write its logits. This stage imports no torch."""

from ohae.pipeline import layout, params
from ohae.pipeline.boosting import fit_boosted
from ohae.pipeline.stage import run


def main(name: str) -> None:
    settings = params.BOOSTED_MEMBERS.entry(name)
    encoder = layout.MEMBERS / settings.member
    fit_boosted(settings, encoder, layout.features(name), layout.MEMBERS / name, layout.MEMBER_LOGITS / name)


if __name__ == "__main__":
    run(main)
