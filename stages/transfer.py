"""Collect the texts on which the packaged model learns to imitate the release."""

from ohae.corpora.records import read_records, write_records
from ohae.files import read_json
from ohae.pipeline import layout, params
from ohae.pipeline.distillation import harmless_texts, transfer_texts
from ohae.pipeline.recipes import resources
from ohae.pipeline.stage import run


def main() -> None:
    released = layout.training_inputs(read_json(layout.RELEASE_CHOICE)["variant"])
    rows, settings = read_records(layout.training_rows(released)), params.RELEASE.read().packaged
    offered = resources(params.DOMAINS.names())
    taught = transfer_texts(rows, offered, settings)
    write_records(layout.DISTILLATION_TEXTS, taught)
    write_records(layout.DISTILLATION_HARMLESS, harmless_texts(taught, offered, settings))


if __name__ == "__main__":
    run(main)
