import numpy as np
import pytest

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES


@pytest.fixture
def ensemble_params():
    return {
        "average": "probabilities",
        "search": "exact",
        "steps": 10,
        "folds": 3,
        "repeats": 2,
        "seed": 0,
        "smoothing": 1,
        "strengths": [0, 0.5, 1],
        "tasks": {
            "gender": {"members": ["keen", "plain"]},
            "bias": {"members": ["plain", "dull"], "informed_by": "gender"},
            "hate": {"members": ["plain", "dull"], "informed_by": "bias", "cells": {"none": {"hate": 0.5}}},
        },
    }


@pytest.fixture
def labelled_rows():
    """Makes records whose three labels are related, as BEEP!'s are. A text is a serial number and its labels."""

    def make(count, start=0):
        rng = np.random.default_rng(start)
        records = []
        for serial in range(start, start + count):
            bias = rng.integers(3)
            labels = {"gender": int(bias == 1), "bias": bias, "hate": bias if rng.random() < 0.9 else rng.integers(3)}
            text = " ".join(map(str, [serial, *labels.values()]))
            records.append(Record("toy", text, text, {task: CLASSES[task][label] for task, label in labels.items()}))
        return records

    return make
