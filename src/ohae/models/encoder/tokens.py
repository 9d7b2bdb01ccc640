"""Texts of any length as batches of windows, whose token ids remember their characters. It needs no PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ohae.models.protocol import Floats, Occlusions
from ohae.text.normalise import Span, align

if TYPE_CHECKING:
    import torch

_NO_CHARACTERS = (0, 0)
_TOKENS_PER_BATCH = 2048


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    offsets: list[Span]
    hidden: Sequence[Span] = ()

    def occluding(self, spans: Sequence[Span]) -> "Tokens":
        return replace(self, hidden=spans)

    @property
    def visible(self) -> list[bool]:
        if not self.hidden:
            return [True] * len(self.ids)
        return [not any(low < end and start < high for low, high in self.hidden) for start, end in self.offsets]


class TextEncoder:
    def __init__(self, tokenizer: Any, max_tokens: int) -> None:
        """`tokenizer` is a fast one of Transformers, or has its `backend_tokenizer` and its special tokens' ids."""
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True
        self._pad: int = tokenizer.pad_token_id or 0
        # A Unigram vocabulary also holds "<pad>" as a piece, which a user's text must not reach.
        unknown = self._pad if tokenizer.unk_token_id is None else tokenizer.unk_token_id
        self._defused = dict.fromkeys(tokenizer.all_special_ids, unknown)
        framed = self._backend.encode("a")
        first = framed.special_tokens_mask.index(0)
        last = first + framed.special_tokens_mask.count(0)
        self._opening, self._closing = framed.ids[:first], framed.ids[last:]

    def windows(self, texts: Sequence[str]) -> list[list[Tokens]]:
        """Each text whole if it fits `max_tokens`, or else in windows that overlap by half."""
        aligned = [align(text) for text in texts]
        encodings = self._backend.encode_batch([a.text for a in aligned], add_special_tokens=False)
        return [
            self._windows(
                [self._defused.get(token, token) for token in encoding.ids],
                [text.typed((start, end)) if start < end else _NO_CHARACTERS for start, end in encoding.offsets],
            )
            for text, encoding in zip(aligned, encodings, strict=True)
        ]

    def truncated(self, texts: Sequence[str]) -> list[Tokens]:
        return [windows[0] for windows in self.windows(texts)]

    def unknown_share(self, texts: Sequence[str]) -> float:
        unknown = self.tokenizer.unk_token_id
        ids = [token for e in self._backend.encode_batch(list(texts), add_special_tokens=False) for token in e.ids]
        # SentencePiece puts a known word-start marker before each unknown word, which would halve the share.
        ids = [token for token in ids if self._backend.id_to_token(token) != "▁"]
        return ids.count(unknown) / len(ids) if ids else 1.0

    def arrays(self, rows: Sequence[Tokens]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Ids and attention mask.

        An occluded token only loses its mask. No other token can tell that from padding in its place,
        and RoBERTa models, which count positions from the ids, keep every position.
        """
        width = max(len(row.ids) for row in rows)
        ids = [row.ids + [self._pad] * (width - len(row.ids)) for row in rows]
        mask = [row.visible + [False] * (width - len(row.ids)) for row in rows]
        return np.array(ids, dtype=np.int64), np.array(mask, dtype=np.int64)

    def pad(self, rows: Sequence[Tokens], device: "torch.device") -> tuple["torch.Tensor", "torch.Tensor"]:
        """The same, as tensors."""
        import torch

        ids, mask = self.arrays(rows)
        return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)

    def _windows(self, ids: list[int], offsets: list[Span]) -> list[Tokens]:
        room = self.max_tokens - len(self._opening) - len(self._closing)
        last = max(0, len(ids) - room)
        before, after = [_NO_CHARACTERS] * len(self._opening), [_NO_CHARACTERS] * len(self._closing)
        return [
            Tokens(self._opening + ids[i : i + room] + self._closing, before + offsets[i : i + room] + after)
            for i in [*range(0, last, room // 2), last]
        ]


def length_batches(shortest_first: Sequence[Tokens]) -> Iterator[list[Tokens]]:
    batch: list[Tokens] = []
    for row in shortest_first:
        if batch and (len(batch) + 1) * len(row.ids) > _TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(row)
    yield batch


def occluded_windows(
    encoder: TextEncoder, texts: Sequence[str], occluded: Occlusions | None
) -> tuple[list[Tokens], list[int]]:
    """Every window of every text, and how many each text has."""
    by_text = encoder.windows(texts)
    hidden = [()] * len(texts) if occluded is None else occluded
    rows = [window.occluding(spans) for windows, spans in zip(by_text, hidden, strict=True) for window in windows]
    return rows, [len(windows) for windows in by_text]


def worst_windows(logits: Floats, counts: Sequence[int]) -> Floats:
    """For each text, the logits of its least harmless window, so that hate anywhere in it counts."""
    harmless = logits[:, 0] - np.logaddexp.reduce(logits, axis=1)
    texts = np.repeat(np.arange(len(counts)), counts)
    worst: Floats = logits[np.lexsort((harmless, texts))[np.cumsum(counts) - counts]]
    return worst
