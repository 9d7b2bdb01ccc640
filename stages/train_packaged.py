"""Fit the model that ships in the package."""

from ohae.files import write_json
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.packaging import fit_packaged, packaged_rows
from ohae.pipeline.stage import run


def main() -> None:
    settings = params.PACKAGED.read()
    rows = packaged_rows(settings, params.DOMAINS.names())
    fit_packaged(rows, settings).save(layout.trained_model(layout.TRAINED_PACKAGED))
    write_json(layout.PACKAGED_PROVENANCE, provenance(rows).model_dump())


if __name__ == "__main__":
    run(main)
