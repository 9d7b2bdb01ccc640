"""Give a trained variant its card and the context sampler. Changing either retrains nothing."""

from ohae.corpora.records import stream_records
from ohae.files import copy_folder, write_json
from ohae.models.card import write_card
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.stage import run
from ohae.pipeline.training_inputs import TrainingLog


def main(name: str, seed: str) -> None:
    trained, folder = layout.trained(name, int(seed)), layout.model(name, int(seed))
    log, rows = TrainingLog.of(trained), stream_records(layout.training_rows(layout.training_inputs(name)))
    copy_folder(layout.SAMPLER, folder / "sampler")
    copy_folder(layout.trained_model(trained), folder)
    method = f"The variant `{name}`, seed {seed}: {log.origin}, tuned with `{params.VARIANTS.entry(name)}`."
    write_card(folder, method, provenance(rows), log.valid)
    write_json(layout.curve(name, int(seed)), log.curve)


if __name__ == "__main__":
    run(main)
