"""Models on a pretrained encoder: ours, their ONNX exports, and anyone's Hugging Face classifier."""

import os


def quieten_hugging_face() -> None:
    """Its libraries read these when they are imported, so this need not import them. A user's own setting wins."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    # For a model with only .bin weights, Transformers would ask another service to convert them.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
