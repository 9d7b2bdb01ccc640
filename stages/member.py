"""Train one encoder member of the ensembles."""

from pathlib import Path

from common import params, run, save_metrics
from members import train_member
from ohae.report.tsv import write_tsv
from ohae.training.settings import MemberSettings


def main(name: str) -> None:
    trained = train_member(params(f"members.encoders.{name}", MemberSettings), Path(f"data/models/members/{name}"))
    if trained:
        save_metrics(f"metrics/members/{name}.json", {"valid": trained.valid})
        write_tsv(Path(f"metrics/members/{name}.tsv"), trained.curve)


if __name__ == "__main__":
    run(main)
