"""Write a trained member's last hidden state on every split, for XGBoost."""

from contextlib import nullcontext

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
    for split in ("train", "valid", "dev", "test"):
        texts = [record.text for record in read_records(layout.task_comments(split))]
        # The rows that are scored keep full precision, so that their logits are the saved model's.
        with mixed_precision(model.device) if split == "train" else nullcontext():
            features, counts = model.window_features(texts) if texts else (np.empty(0), [])
        with replacing(layout.features(name, split)) as scratch:
            np.savez(scratch, windows=features.astype(np.float32), counts=counts)


if __name__ == "__main__":
    run(main)
