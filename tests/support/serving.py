"""A model with several outputs, whose scores can be worked out by hand."""

import math
import threading

import numpy as np

from ohae.models.detector import Detector
from ohae.models.function import without_occluded
from ohae.outputs import task_of, tasks_of

WEIGHTS = {
    "hate": {"몰아내자": 6},
    "toxic": {"몰아내자": 5, "멍청": 4},
    "profanity": {"젠장": 7},
    "origin": {"몰아내자": 4},
}
BIAS = -3


def logistic(weight=0):
    return 1 / (1 + math.exp(-BIAS - weight))


class WordWeights:
    """An output's margin is the bias plus the weights of the words in the text. It fails on 고장."""

    def __init__(self, weights=WEIGHTS):
        self.weights, self.tasks = weights, tasks_of(weights)
        self.batches = []
        self.entered, self.free = threading.Event(), threading.Event()
        self.free.set()

    def logits(self, texts, occluded=None):
        self.batches.append(list(texts))
        self.entered.set()
        assert self.free.wait(60)
        if broken := [text for text in texts if "고장" in text]:
            raise ValueError(f"cannot score {broken[0]}")
        visible = without_occluded(texts, occluded)
        return {
            task_of(output): np.array(
                [[0.0, BIAS + sum(weight for word, weight in words.items() if word in text)] for text in visible]
            ).reshape(-1, 2)
            for output, words in self.weights.items()
        }

    def detector(self):
        return Detector("/srv/private/toy", self, 0.5, None, "hate", dict.fromkeys(self.weights, 0.5))
