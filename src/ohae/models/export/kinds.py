"""Writing each kind of saved model as an export. A kind's libraries are imported only when its turn comes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ohae.files import copy_folder, write_text
from ohae.models.binary import Regrouped
from ohae.models.export import card
from ohae.models.exported import KIND, MEMBERS
from ohae.models.exported_encoder import GRAPH, LARGE_WEIGHTS, READER, write_reader
from ohae.models.exported_ngram import NGRAMS, WEIGHTS, write_ngram
from ohae.models.saved import MANIFEST, Manifest, read_manifest, write_manifest
from ohae.outputs import task_of

if TYPE_CHECKING:
    from ohae.models.combined import CombinedClassifier
    from ohae.models.encoder import EncoderClassifier
    from ohae.models.ngram import NgramClassifier

_FILES = {
    "encoder": (GRAPH, LARGE_WEIGHTS, "tokenizer.json", "tokenizer_config.json", READER),
    "ngram": (NGRAMS, WEIGHTS),
    "combined": (MEMBERS,),
}
_TRANSFORMERS_FILES = ("config.json", "model.safetensors")
_CHECKSUMMED = (GRAPH, LARGE_WEIGHTS, READER, NGRAMS, WEIGHTS)


def names_written(manifest: Manifest) -> list[str]:
    """All that an export of this model may hold. The manifest is last, since it says that the rest is whole."""
    return [*_FILES[manifest.kind], *(_TRANSFORMERS_FILES if _has_stock_head(manifest) else ()), card.CARD, MANIFEST]


def write_export(saved: Path, outputs: Regrouped, folder: Path, tasks: Sequence[str]) -> None:
    """`outputs` is the model in `saved`. The export answers only `tasks`."""
    manifest, original_card = read_manifest(saved), card.read_card(saved)
    folder.mkdir(parents=True, exist_ok=True)
    if manifest.kind == "encoder":
        section = _write_encoder(outputs, folder, _has_stock_head(manifest))
    elif manifest.kind == "ngram":
        section = _write_ngram(cast("NgramClassifier", outputs.model), folder)
    else:
        section = _write_members(saved, cast("CombinedClassifier", outputs.model), folder)
    write_text(folder / card.CARD, original_card + section)
    _write_manifest(manifest, tasks, folder)


def _has_stock_head(manifest: Manifest) -> bool:
    return manifest.architecture is not None and manifest.architecture.head == "stock"


def _write_encoder(outputs: Regrouped, folder: Path, stock: bool) -> str:
    from ohae.models.export.graph import write_graph
    from ohae.models.export.stock import write_transformers_model
    from ohae.models.export.tokenizer import write_tokenizer

    model = cast("EncoderClassifier", outputs.model)
    write_tokenizer(model.encoder, folder)
    write_reader(folder, model.encoder, model.columns)
    write_graph(model, outputs.heads, outputs.output, folder / GRAPH)
    if stock:
        write_transformers_model(model, outputs.heads[outputs.output], folder)
    return card.encoder_section(outputs, model.encoder.max_tokens)


def _write_ngram(model: "NgramClassifier", folder: Path) -> str:
    write_ngram(folder, model.vectorizer.get_feature_names_out().tolist(), model.vectorizer.idf_, model.weights)
    return card.ngram_section()


def _write_members(saved: Path, model: "CombinedClassifier", folder: Path) -> str:
    for name, member in model.members.items():
        source = saved / MEMBERS / name
        if read_manifest(source).kind == "hashed":
            copy_folder(source, folder / MEMBERS / name)
            continue
        outputs = Regrouped.of(str(source), member, read_manifest(source), None, None)
        write_export(source, outputs, folder / MEMBERS / name, list(member.tasks))
    return card.blend_section()


def _write_manifest(source: Manifest, tasks: Sequence[str], folder: Path) -> None:
    """Calibration, thresholds and lists carry over as they are."""
    kept = source.model_dump(
        exclude_unset=True, exclude={"format_version", "kind", "tasks", "checksums", "architecture"}
    )
    kept["outputs"] = {name: each for name, each in kept.get("outputs", {}).items() if task_of(name) in tasks}
    if source.combinations:
        kept["combinations"] = [each for each in source.combinations if each["task"] in tasks]
    weights = [name for name in _CHECKSUMMED if (folder / name).exists()]
    write_manifest(folder, KIND, {task: source.tasks[task] for task in tasks}, weights, **kept)
