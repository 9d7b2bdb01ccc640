"""Refuse trials that do not fit the other parameters. The default run does not mind them."""

from pathlib import Path

from common import params, run
from parameters import Parameters

from ohae.errors import OhaeError
from ohae.files import write_text


def main() -> None:
    try:
        params("", Parameters).check_trials()
    except ValueError as error:
        raise OhaeError(f"params.yaml: {error}") from None
    write_text(Path("data/trials/checked.txt"), "")


if __name__ == "__main__":
    run(main)
