"""The context sampler: a forward and a backward GRU that redraw the tokens on each side of a phrase.

Its tokens are pieces of text, each with the space before it, so a context is a plain string that any model can read.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_model, save_model
from torch import nn
from torch.nn.utils.rnn import pack_sequence
from tqdm import tqdm

from ohae.explain.contexts import Context, DrawSettings, SamplerSettings
from ohae.files import read_json, write_json
from ohae.models.saved import SAMPLER
from ohae.text.morphemes import morphemes
from ohae.text.normalise import normalise

SAMPLER_FOLDER = SAMPLER
EDGE, UNKNOWN = 0, 1
_RESERVED = 2
_CONTEXTS_PER_BATCH = 1024
_LONGEST_ROW = 256


class LanguageModel(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(size, width)
        self.gru = nn.GRU(width, width)
        self.output = nn.Linear(width, size)

    def read(self, rows: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """The state after every token, in packed order, and each row's last state."""
        packed = pack_sequence([torch.tensor(row) for row in rows], enforce_sorted=False)
        states, last = self.gru(packed._replace(data=self.embedding(packed.data)))
        return states.data, last

    def continue_rows(self, rows: Sequence[list[int]], steps: int, generator: torch.Generator) -> list[list[int]]:
        _, state = self.read(rows)
        drawn = torch.empty((len(rows), steps), dtype=torch.long)
        for step in range(steps):
            cumulative = self.output(state[0])[:, _RESERVED:].softmax(dim=1).cumsum(dim=1)
            points = torch.rand((len(rows), 1), generator=generator) * cumulative[:, -1:]
            drawn[:, step] = torch.searchsorted(cumulative, points)[:, 0] + _RESERVED
            _, state = self.gru(self.embedding(drawn[None, :, step]), state)
        return drawn.tolist()


class ContextSampler(nn.Module):
    def __init__(self, pieces: Sequence[str], width: int) -> None:
        super().__init__()
        self.pieces = list(pieces)
        self.rightwards = LanguageModel(len(pieces) + _RESERVED, width)
        self.leftwards = LanguageModel(len(pieces) + _RESERVED, width)
        self._ids = {piece: index for index, piece in enumerate(pieces, _RESERVED)}
        longest_first = sorted(pieces, key=len, reverse=True)
        self._piece = re.compile("|".join([*map(re.escape, longest_first), r"\s*\S"]))

    def cut(self, text: str) -> list[str]:
        """Longest known pieces first, which needs no tagger. Trailing space is dropped."""
        return self._piece.findall(text.rstrip())

    def encode(self, pieces: Sequence[str]) -> list[int]:
        return [self._ids.get(piece, UNKNOWN) for piece in pieces]

    def draw(self, phrases: Sequence[Context], settings: DrawSettings) -> list[list[Context]]:
        """For each phrase, its own sentence and then `samples` redrawn ones."""
        samples = settings.samples if settings.neighbours else 0
        generator = torch.Generator().manual_seed(settings.seed)
        repeated = [phrase for phrase in phrases for _ in range(samples)]
        drawn = []
        with torch.inference_mode():
            for start in range(0, len(repeated), _CONTEXTS_PER_BATCH):
                drawn += self._redraw(repeated[start : start + _CONTEXTS_PER_BATCH], settings.neighbours, generator)
        return [[phrase, *drawn[i * samples : (i + 1) * samples]] for i, phrase in enumerate(phrases)]

    def _redraw(self, phrases: Sequence[Context], neighbours: int, generator: torch.Generator) -> list[Context]:
        parts = [self._parts(phrase) for phrase in phrases]
        # Rolled outwards: each side is drawn given the phrase and the original text on its other side.
        forwards = [[EDGE, *self.encode(left + middle)] for left, middle, _ in parts]
        backwards = [[EDGE, *self.encode(middle + right)[::-1]] for _, middle, right in parts]
        rights = self.rightwards.continue_rows(forwards, neighbours, generator)
        lefts = self.leftwards.continue_rows(backwards, neighbours, generator)
        contexts = []
        for (left, middle, right), new_left, new_right in zip(parts, lefts, rights, strict=True):
            before = "".join(self._replaced(left[::-1], new_left)[::-1])
            upto = (before + "".join(middle)).lstrip()
            text = upto + "".join(self._replaced(right, new_right))
            contexts.append(Context(text, len(upto) - len("".join(middle).lstrip()), len(upto)))
        return contexts

    def _parts(self, phrase: Context) -> tuple[list[str], list[str], list[str]]:
        before = " " + normalise(phrase.text[: phrase.start])
        space = before[len(before.rstrip()) :]
        middle = space + normalise(phrase.text[phrase.start : phrase.end])
        return self.cut(before), self.cut(middle), self.cut(normalise(phrase.text[phrase.end :]))

    def _replaced(self, outwards: list[str], drawn: list[int]) -> list[str]:
        return [self.pieces[token - _RESERVED] for token in drawn[: len(outwards)]] + outwards[len(drawn) :]

    def save(self, folder: Path) -> None:
        write_json(folder / "sampler.json", {"pieces": self.pieces, "width": self.rightwards.gru.hidden_size}, None)
        save_model(self, str(folder / "sampler.safetensors"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        sampler = cls(**read_json(folder / "sampler.json"))
        load_model(sampler, folder / "sampler.safetensors")
        return sampler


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
