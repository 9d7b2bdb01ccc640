"""Blend and calibrate one trial as the release is, on the valid sets of the domains that it may see."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ohae.corpora.records import read_records, write_records
from ohae.pipeline import layout, params
from ohae.pipeline.recipes import resources
from ohae.pipeline.releasing import release_model
from ohae.pipeline.scoring import score_sets
from ohae.pipeline.stage import run
from ohae.pipeline.suites import load_suite, stored_scores
from ohae.pipeline.trials import domains_of


def main(study: str, name: str, inputs: str) -> None:
    valid = load_suite("valid", domains_of(study, name))
    encoder = layout.trained_model(layout.trained_trial(study, name))
    with TemporaryDirectory() as scratch:
        for set_name, each in valid.sets.items():
            write_records(Path(scratch, f"{set_name}.jsonl"), each.records)
        score_sets(encoder, Path(scratch).glob("*.jsonl"), layout.side_logits(Path(scratch), "valid"))
        scores = stored_scores(valid, Path(scratch))
    rows = read_records(layout.training_rows(Path(inputs)))
    offered = partial(resources, domains_of(study, name))
    release_model(encoder, rows, offered, valid, scores, params.RELEASE.read(), layout.released_trial(study, name))


if __name__ == "__main__":
    run(main)
