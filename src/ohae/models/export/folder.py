"""What may be exported, and writing it without touching a user's files."""

import shutil
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

from ohae.errors import OhaeError
from ohae.files import write_text
from ohae.models.binary import Regrouped
from ohae.models.detector import open_detector
from ohae.models.saved import MANIFEST, read_manifest

if TYPE_CHECKING:
    from ohae.models.encoder import EncoderClassifier

_GRAPH, _CARD = "model.onnx", "README.md"
_ALWAYS = (_GRAPH, "tokenizer.json", "tokenizer_config.json", _CARD)
_WITH_STOCK_HEAD = ("config.json", "model.safetensors")
_LIBRARIES = ("onnx", "onnxruntime", "onnxscript")
_REFUSED = {
    "ngram": "an n-gram model",
    "boosted": "an encoder with XGBoost trees for a head",
    "combined": "an ensemble",
}


def export_model(
    saved: Path, target: Path, hate_labels: Sequence[str] | None = None, task: str | None = None
) -> list[str]:
    """Returns the names of the files written."""
    if not (saved / MANIFEST).is_file():
        raise OhaeError(f"cannot export {saved}: it is not a saved ohae model, as it has no {MANIFEST}")
    detector = open_detector(saved, hate_labels, task)
    if (kind := read_manifest(saved)["kind"]) != "encoder":
        members = sorted(path.parent for path in saved.glob(f"members/*/{MANIFEST}"))
        encoders = [str(member) for member in members if read_manifest(member)["kind"] == "encoder"]
        hint = f". Its member {' or '.join(encoders)} exports" if encoders else ""
        raise OhaeError(f"cannot export {saved}: only encoders can be, and it is {_REFUSED[kind]}{hint}")
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise OhaeError(f"exporting needs {', '.join(missing)}: install ohae with its extra, as ohae[export]")

    from ohae.models.export.graph import write_graph
    from ohae.models.export.stock import write_transformers_model
    from ohae.models.export.tokenizer import write_tokenizer

    choice = cast(Regrouped, detector.classifier)
    model = cast("EncoderClassifier", choice.model)
    stock = model.network.architecture.head == "stock"
    names = [*_ALWAYS, *(_WITH_STOCK_HEAD if stock else ())]
    if target.exists() and not target.is_dir():
        raise OhaeError(f"{target} is a file, not a folder")
    if taken := [name for name in names if (target / name).exists()]:
        raise OhaeError(f"{target} already has {', '.join(taken)}, and nothing is overwritten: choose another folder")

    with TemporaryDirectory() as name:
        scratch = Path(name)
        write_tokenizer(model.encoder, scratch)
        write_graph(model, choice.task, choice.hateful, scratch / _GRAPH)
        if stock:
            write_transformers_model(model, choice.task, scratch)
        write_text(scratch / _CARD, _card(saved, choice, detector.threshold, model.encoder.max_tokens))
        _copy_new(scratch, target, names)
    return names


def _card(saved: Path, choice: Regrouped, threshold: float, max_tokens: int) -> str:
    original = (saved / _CARD).read_text(encoding="utf-8") + "\n" if (saved / _CARD).is_file() else ""
    classes = choice.model.tasks[choice.task]
    return f"""{original}## This export

- `{_GRAPH}` takes `input_ids` and `attention_mask`, as 64-bit integers, from the tokenizer beside it.
- Its output `logits` is for the task `{choice.task}`: {", ".join(classes)}.
- Its output `score` is the probability of {" or ".join(classes[column] for column in choice.hateful)}. \
Flag a text at {threshold} or more.
- The window is {max_tokens} tokens. Split or truncate a longer text.
"""


def _copy_new(source: Path, target: Path, names: Sequence[str]) -> None:
    """Copy every file or none."""
    target.mkdir(parents=True, exist_ok=True)
    made = []
    try:
        for name in names:
            with (source / name).open("rb") as original, (target / name).open("xb") as copy:
                made.append(target / name)
                shutil.copyfileobj(original, copy)
    except BaseException:
        for path in made:
            path.unlink()
        raise
