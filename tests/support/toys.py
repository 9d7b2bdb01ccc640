"""Models whose importances can be worked out by hand, and an untrained context sampler."""

import re

import numpy as np
import torch

from ohae.corpora.outputs import HATE, task_of, tasks_of
from ohae.explain.sampler import SAMPLER_FOLDER, ContextSampler
from ohae.models.detector import Detector

PIECES = [" 우리", " 오늘", " 친구", " 동네", " 정말", "가", "는", "를"]


class WordModel:
    """Its margin is the sum of the weights of the visible words, and of the pairs of words that are both visible."""

    def __init__(self, weights, pairs=None, token=r"\S+"):
        self.tasks = tasks_of([HATE])
        self.weights, self.pairs, self.token = weights, pairs or {}, token
        self.calls = []

    def logits(self, texts, occluded=None):
        inputs = [(text, tuple(spans)) for text, spans in zip(texts, occluded or [()] * len(texts), strict=True)]
        self.calls.append(inputs)
        return {task_of(HATE): np.array([[0.0, self._margin(*each)] for each in inputs])}

    def _margin(self, text, hidden):
        found = re.finditer(self.token, text)
        words = [word[0] for word in found if not any(low < word.end() and word.start() < high for low, high in hidden)]
        together = sum(weight for pair, weight in self.pairs.items() if set(pair) <= set(words))
        return together + sum(self.weights.get(word, 0) for word in words)

    def detector(self, sampler=None):
        return Detector("toy", self, 0.5, sampler)


def untrained_sampler():
    torch.manual_seed(0)
    return ContextSampler(PIECES, 8)


def add_sampler(model_folder):
    untrained_sampler().save(model_folder / SAMPLER_FOLDER)
    return model_folder
