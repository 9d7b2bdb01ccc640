"""A trained member's last hidden state on every split, for XGBoost."""

from pathlib import Path

import numpy as np

from ohae.corpora.records import read_records
from ohae.files import replacing
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.saved import read_manifest
from ohae.pipeline import layout


def write_features(encoder: Path, folder: Path) -> None:
    model = EncoderScorer.load(encoder, read_manifest(encoder))
    for split in ("train", "valid", "dev", "test"):
        texts = [record.text for record in read_records(layout.task_comments(split))]
        features, counts = model.window_features(texts) if texts else (np.empty(0), [])
        with replacing(folder / f"{split}.npz") as scratch:
            np.savez(scratch, windows=features.astype(np.float32), counts=counts)
