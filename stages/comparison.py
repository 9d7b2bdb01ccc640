"""Train one row of the ensemble paper's comparisons: a member with one setting changed."""

from ohae.pipeline import layout, params
from ohae.pipeline.fitting import fit_member
from ohae.pipeline.stage import run
from ohae.training.settings import MemberSettings


def main(name: str) -> None:
    members = params.ENCODER_MEMBERS.read()
    member, changes = params.COMPARISONS.read().resolve(name, members)
    fit_member(MemberSettings.model_validate(members[member].model_dump() | changes), layout.trained_comparison(name))


if __name__ == "__main__":
    run(main)
