"""Training the context sampler on the task's own text."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pack_sequence
from tqdm import tqdm

from ohae.explain.contexts import SamplerSettings
from ohae.explain.sampler import EDGE, ContextSampler, LanguageModel
from ohae.text.morphemes import morphemes
from ohae.text.normalise import normalise

_LONGEST_ROW = 256


def train_sampler(texts: Sequence[str], settings: SamplerSettings) -> ContextSampler:
    spaced = [" " + " ".join(normalise(text).split()) for text in texts]
    counts = Counter(piece for text in spaced for piece in _morpheme_pieces(text))
    torch.manual_seed(settings.seed)
    sampler = ContextSampler([piece for piece, _ in counts.most_common(settings.vocabulary)], settings.width)
    rows = [[EDGE, *sampler.encode(sampler.cut(text))[:_LONGEST_ROW], EDGE] for text in spaced]
    _train(sampler.rightwards, rows, settings, "forward model")
    _train(sampler.leftwards, [row[::-1] for row in rows], settings, "backward model")
    return sampler


def _morpheme_pieces(text: str) -> list[str]:
    ends = [morpheme.end for morpheme in morphemes(text)]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _train(model: LanguageModel, rows: list[list[int]], settings: SamplerSettings, name: str) -> None:
    optimiser = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
    batches = [batch for _ in range(settings.epochs) for batch in torch.randperm(len(rows)).split(settings.batch_size)]
    for indices in tqdm(batches, desc=name, mininterval=1):
        batch = [rows[index] for index in indices]
        states, _ = model.read([row[:-1] for row in batch])
        following = pack_sequence([torch.tensor(row[1:]) for row in batch], enforce_sorted=False).data
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(model.output(states), following).backward()
        optimiser.step()
