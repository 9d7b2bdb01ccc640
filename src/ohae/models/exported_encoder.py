"""An exported encoder: its ONNX graph, reading texts in the same windows as the encoder that it was made from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from tokenizers import Tokenizer

from ohae.files import read_json, write_json
from ohae.models.onnx_session import TokenGraph
from ohae.models.protocol import Floats, Occlusions, Tasks
from ohae.models.tokens import TextEncoder
from ohae.models.windows import length_batches, occluded_windows, worst_windows
from ohae.threads import thread_count

GRAPH, LARGE_WEIGHTS, READER = "model.onnx", "model.onnx.data", "reader.json"
RAW_LOGITS = "raw_logits"
"""The graph's output that holds every task's uncalibrated logits, side by side."""
_SPECIAL_IDS = ("pad_token_id", "unk_token_id", "all_special_ids")


class ExportedEncoder:
    def __init__(self, folder: Path, tasks: Tasks) -> None:
        reader = read_json(folder / READER)
        tokenizer = SimpleNamespace(backend_tokenizer=Tokenizer.from_str(reader["tokenizer"]), **reader["special_ids"])
        self.tasks = tasks
        self._encoder = TextEncoder(tokenizer, reader["max_tokens"])
        self._columns = {task: slice(*reader["columns"][task]) for task in tasks}
        self._graph = TokenGraph(folder / GRAPH, RAW_LOGITS, thread_count())

    def logits(self, texts: Sequence[str], occluded: Occlusions | None = None) -> dict[str, Floats]:
        rows, counts = occluded_windows(self._encoder, texts, occluded)
        order = sorted(range(len(rows)), key=lambda index: len(rows[index].ids))
        results = [self._graph(*self._encoder.arrays(batch)) for batch in length_batches([rows[i] for i in order])]
        joined = np.concatenate(results, dtype=np.float64)[np.argsort(order)]
        return {task: worst_windows(joined[:, columns], counts) for task, columns in self._columns.items()}


def write_reader(folder: Path, encoder: TextEncoder, columns: Mapping[str, slice]) -> None:
    """It holds the source's own tokenizer, since the one beside the graph rewrites text and so moves its offsets."""
    reader = {
        "max_tokens": encoder.max_tokens,
        "columns": {task: [each.start, each.stop] for task, each in columns.items()},
        "special_ids": {name: getattr(encoder.tokenizer, name) for name in _SPECIAL_IDS},
        "tokenizer": encoder.tokenizer.backend_tokenizer.to_str(),
    }
    write_json(folder / READER, reader, indent=None)
