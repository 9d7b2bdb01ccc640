"""Refuse trials that do not fit the other parameters. The default run does not mind them."""

from ohae.errors import OhaeError
from ohae.files import write_text
from ohae.pipeline import layout
from ohae.pipeline.params_file import validated
from ohae.pipeline.schema import Parameters
from ohae.pipeline.stage import run


def main() -> None:
    try:
        validated(Parameters, []).check_trials()
    except ValueError as error:
        raise OhaeError(f"params.yaml: {error}") from None
    write_text(layout.TRIALS_CHECKED, "")


if __name__ == "__main__":
    run(main)
