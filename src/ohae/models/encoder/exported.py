"""An exported encoder: its ONNX graph, reading texts in the same windows as the encoder that it was made from."""

import math
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ohae.files import read_json, write_json
from ohae.models.encoder.tokens import TextEncoder, length_batches, occluded_windows, worst_windows
from ohae.models.heads import ClassScorer, Heads
from ohae.models.protocol import Floats, Occlusions
from ohae.models.saved import Manifest, stored_key
from ohae.threads import thread_count

GRAPH, LARGE_WEIGHTS, READER = "model.onnx", "model.onnx.data", "reader.json"
RAW_LOGITS = "raw_logits"
"""The graph's output that holds every head's uncalibrated logits, side by side."""
_SPECIAL_IDS = ("pad_token_id", "unk_token_id", "all_special_ids")
INPUTS = ["input_ids", "attention_mask"]
# Its errors also arrive as exceptions.
_FATAL_ONLY = 4
# On a CPU this fused operator takes several times as long as the addition and layer norm that it replaces.
_SLOWER_FUSED = {"SkipLayerNormFusion"}
# Few enough for a layer's activations to stay in one core's cache.
_TOKENS_PER_RUN = 384

Integers = NDArray[np.int64]


class ExportedEncoder(ClassScorer):
    def __init__(self, folder: Path, heads: Heads) -> None:
        reader = read_json(folder / READER)
        tokenizer = SimpleNamespace(backend_tokenizer=Tokenizer.from_str(reader["tokenizer"]), **reader["special_ids"])
        self.heads = heads
        self._encoder = TextEncoder(tokenizer, reader["max_tokens"])
        self._columns = {name: slice(*reader["columns"][stored_key("{}", name, reader["columns"])]) for name in heads}
        self._graph = TokenGraph(folder / GRAPH, RAW_LOGITS, thread_count())

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        if not texts:
            return self.no_logits()
        rows, counts = occluded_windows(self._encoder, texts, occluded)
        order = sorted(range(len(rows)), key=lambda index: len(rows[index].ids))
        results = [self._graph(*self._encoder.arrays(batch)) for batch in length_batches([rows[i] for i in order])]
        joined = np.concatenate(results, dtype=np.float64)[np.argsort(order)]
        return {name: worst_windows(joined[:, columns], counts) for name, columns in self._columns.items()}

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        return cls(folder, manifest.heads)


def write_reader(folder: Path, encoder: TextEncoder, columns: Mapping[str, slice]) -> None:
    """It holds the source's own tokenizer, since the one beside the graph rewrites text and so moves its offsets."""
    reader = {
        "max_tokens": encoder.max_tokens,
        "columns": {name: [each.start, each.stop] for name, each in columns.items()},
        "special_ids": {name: getattr(encoder.tokenizer, name) for name in _SPECIAL_IDS},
        "tokenizer": encoder.tokenizer.backend_tokenizer.to_str(),
    }
    write_json(folder / READER, reader, indent=None)


def open_session(path: Path, threads: int) -> Any:
    """ONNX Runtime fuses what it can, such as GELU and its bias, as it opens the graph."""
    # It reports to Microsoft unless this is set before it starts. The call covers a caller who started it already.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # type: ignore[import-untyped]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
    )


class TokenGraph:
    """One output of a graph that reads token ids and their mask.

    Each thread scores texts of its own. Threads that shared each operator would wait for one another at every step,
    which halves their speed beside a busy process.
    """

    def __init__(self, path: Path, output: str, threads: int) -> None:
        self._session, self._output, self._threads = open_session(path, 1), output, threads

    def __call__(self, ids: Integers, mask: Integers) -> NDArray[np.float32]:
        runs = min(len(ids), self._threads * math.ceil(ids.size / _TOKENS_PER_RUN / self._threads))
        parts = np.array_split(ids, runs), np.array_split(mask, runs)
        if min(runs, self._threads) == 1:
            return np.concatenate(list(map(self._run, *parts)))
        with ThreadPoolExecutor(self._threads) as threads:
            return np.concatenate(list(threads.map(self._run, *parts)))

    def _run(self, ids: Integers, mask: Integers) -> NDArray[np.float32]:
        # The batch was padded for its longest text, which may be in another run.
        width = mask.shape[1] - mask[:, ::-1].max(axis=0).argmax()
        inputs = {name: np.ascontiguousarray(rows[:, :width]) for name, rows in zip(INPUTS, (ids, mask), strict=True)}
        result: NDArray[np.float32] = self._session.run([self._output], inputs)[0]
        return result
