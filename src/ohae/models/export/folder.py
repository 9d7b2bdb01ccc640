"""What may be exported, and writing it without touching a user's files."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

from ohae.errors import OhaeError
from ohae.files import write_text
from ohae.models.binary import Regrouped
from ohae.models.detector import open_detector
from ohae.models.saved import MANIFEST, read_manifest
from ohae.output_paths import check_output_folder

if TYPE_CHECKING:
    from ohae.models.encoder import EncoderClassifier

_GRAPH, _CARD = "model.onnx", "README.md"
_ALWAYS = (_GRAPH, "tokenizer.json", "tokenizer_config.json", _CARD)
_WITH_STOCK_HEAD = ("config.json", "model.safetensors")
_LARGE_WEIGHTS = f"{_GRAPH}.data"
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
    manifest = read_manifest(saved)
    if manifest.kind in _REFUSED:
        members = sorted(path.parent for path in saved.glob(f"members/*/{MANIFEST}"))
        encoders = [str(member) for member in members if read_manifest(member).kind == "encoder"]
        hint = f". Its member {' or '.join(encoders)} exports" if encoders else ""
        raise OhaeError(f"cannot export {saved}: only encoders can be, and it is {_REFUSED[manifest.kind]}{hint}")
    stock = manifest.architecture is not None and manifest.architecture.head == "stock"
    names = [*_ALWAYS, *(_WITH_STOCK_HEAD if stock else ()), _LARGE_WEIGHTS]
    check_output_folder(target)
    if taken := [name for name in names if (target / name).exists()]:
        raise OhaeError(f"{target} already has {', '.join(taken)}, and nothing is overwritten: choose another folder")
    original_card = _read_card(saved / _CARD)
    outputs = cast(Regrouped, open_detector(saved, hate_labels, task).classifier)
    model = cast("EncoderClassifier", outputs.model)

    from ohae.models.export.graph import write_graph
    from ohae.models.export.stock import write_transformers_model
    from ohae.models.export.tokenizer import write_tokenizer

    with TemporaryDirectory() as name:
        scratch = Path(name)
        write_tokenizer(model.encoder, scratch)
        write_graph(model, outputs.heads, outputs.output, scratch / _GRAPH)
        if stock:
            write_transformers_model(model, outputs.heads[outputs.output], scratch)
        write_text(scratch / _CARD, original_card + _card_section(outputs, model.encoder.max_tokens))
        if not (scratch / _LARGE_WEIGHTS).exists():
            names.remove(_LARGE_WEIGHTS)
        _copy_new(scratch, target, names)
    return names


def _read_card(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") + "\n" if path.is_file() else ""
    except UnicodeError:
        raise OhaeError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def _card_section(outputs: Regrouped, max_tokens: int) -> str:
    head = outputs.heads[outputs.output]
    classes = outputs.model.tasks[head.task]
    columns = ", ".join(f"`{name}` ({each.settings.threshold})" for name, each in outputs.heads.items())
    return f"""## This export

- `{_GRAPH}` takes `input_ids` and `attention_mask`, as 64-bit integers, from the tokenizer beside it.
- Its output `logits` is for the task `{head.task}`: {", ".join(classes)}.
- Its output `score` is the probability of {" or ".join(classes[column] for column in head.flagged)}. \
Flag a text at {head.settings.threshold} or more.
- Its output `scores` has these columns, each with its threshold in brackets: {columns}.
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
