"""A model with several outputs, whose scores can be worked out by hand."""

import math
import threading
import time

import numpy as np

from ohae.models.detector import Detector
from ohae.models.protocol import without_occluded

WEIGHTS = {
    "hate": {"몰아내자": 6},
    "toxic": {"몰아내자": 5, "멍청": 4},
    "profanity": {"젠장": 7},
    "origin": {"몰아내자": 4},
}
ALL_WEIGHTS = WEIGHTS | {
    "toxic": WEIGHTS["toxic"] | {"죽인다": 8},
    "severe": {"죽인다": 7},
    "threat": {"죽인다": 6},
    "sexual": {"야한": 5},
    "self_harm": {"죽고 싶": 5},
    "spam": {"대출": 5},
}
BIAS = -3


def logistic(weight=0):
    return 1 / (1 + math.exp(-BIAS - weight))


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class WordWeights:
    """An output's margin is the bias plus the weights of the words in the text."""

    def __init__(self, weights=WEIGHTS, fails_on="고장"):
        self.weights, self.outputs, self.fails_on = weights, tuple(weights), fails_on
        self.batches = []
        self.entered, self.free = threading.Event(), threading.Event()
        self.free.set()

    def margins(self, texts, occluded=None):
        self.batches.append(list(texts))
        self.entered.set()
        assert self.free.wait(60)
        if broken := [text for text in texts if self.fails_on in text]:
            raise ValueError(f"cannot score {broken[0]}")
        visible = without_occluded(texts, occluded)
        by_output = self.weights.values()
        margins = [[BIAS + sum(words[w] for w in words if w in text) for words in by_output] for text in visible]
        return np.array(margins, float).reshape(-1, len(by_output))

    def detector(self, **settings):
        return Detector("/srv/private/toy", self, settings)
