"""Running an ONNX graph on the CPU, without telemetry."""

import os
from pathlib import Path
from typing import Any

# Its errors also arrive as exceptions.
_FATAL_ONLY = 4


def open_session(path: Path, threads: int) -> Any:
    """ONNX Runtime fuses what it can, such as GELU and layer norm, as it opens the graph."""
    # It reports to Microsoft unless this is set before it starts. The call covers a caller who started it already.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # type: ignore[import-untyped]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    # Spinning threads would hold the cores that the tokenizer and an ensemble's other members need next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
