"""Fit a member that starts from the graded labels, and write its logits."""

from ohae.pipeline import layout, params
from ohae.pipeline.graded_member import fit_graded_member
from ohae.pipeline.scoring import write_member_logits
from ohae.pipeline.stage import run


def main(name: str) -> None:
    fit_graded_member(params.GRADED_MEMBERS.entry(name), params.DOMAINS.names(), layout.MEMBERS / name)
    write_member_logits(layout.MEMBERS / name, layout.MEMBER_LOGITS / name)


if __name__ == "__main__":
    run(main)
