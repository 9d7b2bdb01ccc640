"""Write a trained member's last hidden state on the training rows, for XGBoost."""

from pathlib import Path

import numpy as np

from common import params, run
from ohae.corpora.records import read_records
from ohae.files import replacing
from ohae.models.encoder import EncoderClassifier
from ohae.models.saved import read_manifest


def main(name: str) -> None:
    folder = Path("data/models/members", params(f"members.boosted.{name}.member", str))
    model = EncoderClassifier.load(folder, read_manifest(folder))
    for split in ("train", "valid"):
        features, counts = model.window_features(
            [r.text for r in read_records(Path(f"data/comments/tasks/{split}.jsonl"))]
        )
        first_windows = np.cumsum(counts) - counts
        with replacing(Path(f"data/features/{name}/{split}.npy")) as scratch:
            np.save(scratch, features[first_windows].astype(np.float32))


if __name__ == "__main__":
    run(main)
