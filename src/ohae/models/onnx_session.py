"""Running an ONNX graph on the CPU, without telemetry."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

INPUTS = ["input_ids", "attention_mask"]
# Its errors also arrive as exceptions.
_FATAL_ONLY = 4
# On a CPU this fused operator takes several times as long as the addition and layer norm that it replaces.
_SLOWER_FUSED = {"SkipLayerNormFusion"}
# Few enough for a layer's activations to stay in one core's cache.
_TOKENS_PER_RUN = 384

Integers = NDArray[np.int64]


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
