"""Train one row of the ensemble paper's comparisons: a member with one setting changed."""

from pathlib import Path

from common import params, run
from members import train_member
from ohae.evaluation.comparisons import ComparisonSettings
from ohae.training.settings import MemberSettings


def main(name: str) -> None:
    members = params("members.encoders", dict[str, dict[str, object]])
    member, changes = params("comparisons", ComparisonSettings).resolve(name, members)
    train_member(MemberSettings.model_validate(members[member] | changes), Path(f"data/models/comparisons/{name}"))


if __name__ == "__main__":
    run(main)
