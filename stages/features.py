"""Write a trained member's last hidden state on the training rows, for XGBoost."""

import numpy as np

from ohae.corpora.records import read_records
from ohae.files import replacing
from ohae.models.encoder.inference import mixed_precision
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.saved import read_manifest
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main(name: str) -> None:
    folder = layout.trained_model(layout.trained_member(params.BOOSTED_MEMBERS.entry(name).member))
    model = EncoderScorer.load(folder, read_manifest(folder))
    for split in ("train", "valid"):
        with mixed_precision(model.device):
            features, counts = model.window_features([r.text for r in read_records(layout.task_comments(split))])
        first_windows = np.cumsum(counts) - counts
        with replacing(layout.features(name, split)) as scratch:
            np.save(scratch, features[first_windows].astype(np.float32))


if __name__ == "__main__":
    run(main)
