"""Models whose importances can be worked out by hand, and an untrained context sampler."""

import random
import re
from dataclasses import replace

import numpy as np

from ohae.models.detector import Detector
from ohae.models.hashed.features import Features
from ohae.models.hashed.scorer import CORRECTION_UNIT
from ohae.models.levels import OutputSettings
from ohae.models.saved import set_outputs
from ohae.outputs import HATE
from support.hashed import SMALL, random_hashed

PIECES = [" 우리", " 오늘", " 친구", " 동네", " 정말", "가", "는", "를"]


class WordModel:
    """Its margin is the sum of the weights of the visible words, and of the pairs of words that are both visible."""

    def __init__(self, weights, pairs=None, token=r"\S+"):
        self.outputs = (HATE,)
        self.weights, self.pairs, self.token = weights, pairs or {}, token
        self.calls = []

    def margins(self, texts, occluded=None):
        inputs = [(text, tuple(spans)) for text, spans in zip(texts, occluded or [()] * len(texts), strict=True)]
        self.calls.append(inputs)
        return np.array([self._margin(*each) for each in inputs], float).reshape(-1, 1)

    def _margin(self, text, hidden):
        found = re.finditer(self.token, text)
        words = [word[0] for word in found if not any(low < word.end() and word.start() < high for low, high in hidden)]
        together = sum(weight for pair, weight in self.pairs.items() if set(pair) <= set(words))
        return together + sum(self.weights.get(word, 0) for word in words)

    def detector(self, sampler=None):
        return Detector("toy", self, sampler=sampler)


def saved_word_model(folder):
    """A model of the packaged kind, which needs no PyTorch. 꺼져 is hateful and toxic, and 바보 only toxic.

    Other texts get low scores that differ from one another.
    """
    corrections, known = {}, ["뿌꾸족", " ".join(harmless_comments(400))]
    for output, words in {"hate": ["꺼져"], "toxic": ["꺼져", "바보"]}.items():
        weights = corrections[output] = np.zeros(SMALL.buckets, np.int32)
        for word in words:
            # The n-grams that end on its second syllable wherever it stands, and that no other text here has.
            texts = (word, f"가 {word}요", f"나{word}", f"{word[0]}다", f"라{word[1]}", *known)
            alone, inside, joined, *others = (set(Features.of([text]).buckets(SMALL.buckets).flat) for text in texts)
            weights[list((alone & inside & joined).difference(*others))] = 15 * CORRECTION_UNIT
    replace(random_hashed(), corrections=corrections).save(folder)
    set_outputs(folder, dict.fromkeys(["hate", "toxic"], OutputSettings(intercept=-4.0)))
    return folder


def harmless_comments(count, seed=0):
    """Different texts of five words each, none of which `saved_word_model` knows."""
    words = "오늘 날씨가 정말 좋네요 우리 동네 친구들 기사 잘 읽었습니다 내일은 비가 온대요 주말에 산책 갑시다".split()
    draws = random.Random(seed)
    return [" ".join(draws.choices(words, k=5)) for _ in range(count)]


def untrained_sampler():
    import torch

    from ohae.explain.sampler import ContextSampler

    torch.manual_seed(0)
    return ContextSampler(PIECES, 8)


def add_sampler(model_folder):
    from ohae.explain.sampler import SAMPLER_FOLDER

    untrained_sampler().save(model_folder / SAMPLER_FOLDER)
    return model_folder
