"""`ohae.train`: a model that has learned from your labels, with no DVC project."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ohae.api.model import Model
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.files import check_new_folder, copy_folder, creating_folder, naming_failures, scratch_folder
from ohae.models.detector import open_detector
from ohae.models.loading import packaged_folder
from ohae.models.saved import MANIFEST, read_manifest
from ohae.moderate.corrections.figures import held_out
from ohae.moderate.corrections.runs import Outcome, check_new_output, correct, encoder_in, retrain
from ohae.moderate.site_model import write_trained_card
from ohae.outputs import HATE
from ohae.tables import TEXT, Format, Source
from ohae.tables.labelled import LabelledLayout, LabelledText, read_labelled

if TYPE_CHECKING:
    from ohae.training.mitigation import Mitigation, Resources

Folder = str | os.PathLike[str]


class TrainedModel(Model):
    """What `ohae.train` returns: a `Model` that can be saved, and that knows how its training went.

    Attributes:
        before: The starting model's `rows`, `auc`, `accuracy`, `recall` and `false_positive_rate` for the task,
            on the held-out rows. None if there are none, or if the start gives no such score.
        after: The same figures after training. None if no row was held out.
        summary: The text that training prints.
    """

    def __init__(self, folder: Path, output: str, outcome: Outcome, summary: str) -> None:
        super().__init__(open_detector(folder, task=output))
        self._folder = folder
        self.before, self.after, self.summary = outcome.before, outcome.after, summary

    def save(self, folder: Folder) -> None:
        """Write the model and its card to a new or empty folder, which `ohae.load` and every command open.

        Raises:
            OhaeError: If the folder is not empty, or cannot be written.
        """
        _copy_model(self._folder, Path(folder).expanduser())


def train(
    texts: Iterable[str] | Source,
    labels: Iterable[object] | None = None,
    *,
    output: Folder | None = None,
    start: Folder | None = None,
    task: str | None = None,
    new_outputs: Iterable[str] = (),
    force: bool = False,
    hold_out: float = 0.2,
    seed: int = 0,
    keep_weights: bool = False,
    settings: Mapping[str, Any] | None = None,
    mitigations: Sequence["Mitigation"] = (),
    keywords: Mapping[str, Sequence[str]] | None = None,
    domains: Mapping[str, Sequence[str]] | None = None,
    corpora: Mapping[str, Sequence[Record]] | None = None,
    quiet: bool = False,
    column: str | int = TEXT,
    label_column: str | int | None = None,
    header: bool = True,
    hate_values: Sequence[object] | None = None,
    not_hate_values: Sequence[object] | None = None,
    other_labels: str | None = None,
    label_separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    format: Format | None = None,
) -> TrainedModel:
    """Teach a model your labels, and print how it did before and after on rows that were held out.

    The packaged model gets corrections, for every output that the labels speak of. An encoder is fine-tuned for one
    output, which needs PyTorch and many more rows.

    Args:
        texts: Strings. Without `labels`, a file's path or a data frame, such as a moderator's corrected sheet.
        labels: One for each text: a verdict such as "harmless" or "threat, profanity", or else 1 or 0 for the task.
        output: A new or empty folder to save the model in. The result's `save` does the same later.
        start: A saved model's folder, or a Hugging Face checkpoint's name or folder. Default: the packaged model.
        task: The output that 1 and 0 speak of, such as "toxic". Default: the first new output, or else "hate".
        new_outputs: Names of the site's own categories, such as "spam", to add to the model's outputs.
        force: Keep even a model in which an output has all but stopped firing on the built-in reference texts, or
            flags much of the harmless ones.
        hold_out: The share of the rows that measure the change, from 0 to 0.5.
        seed: Decides which rows are held out, and seeds fine-tuning.
        keep_weights: Add corrections to a saved encoder or blend, instead of fine-tuning it.
        settings: For fine-tuning: keys of `train` and of an encoder in `params.yaml`, such as `epochs` or `layers`.
        mitigations: For fine-tuning: instances of `ohae.training.mitigation.Mitigation`, applied in order.
        keywords: Lists of words for the mitigations, by name, beside the built-in `identity` and `pmi`.
        domains: Harmless sentences for the mitigations, by the name of their domain.
        corpora: Other labelled records for the mitigations, by their use.
        quiet: Do not print the summary.
        column, label_column, header, hate_values, not_hate_values, other_labels, label_separator, encoding, sheet,
            format: How the table is laid out and what its labels mean, as in `ohae.audit`.

    Returns:
        A `TrainedModel`, which predicts like any `Model` and has `save`, `before`, `after` and `summary`.

    Raises:
        OhaeError: If a row, a setting, the starting model or the output folder cannot be used, or if the model fails
            the reference check.

    Example:
        >>> import ohae
        >>> texts = ["뿌꾸족은 전부 내쫓아라", "뿌꾸족 또 시작이네", "오늘 날씨가 좋네요"]
        >>> model = ohae.train(texts, [1, 1, 0], quiet=True)
        >>> [row.label for row in model.predict(texts)]
        ['hate', 'hate', 'not_hate']
    """
    if not 0 <= hold_out <= 0.5:
        raise OhaeError(f"the share to hold out must be from 0 to 0.5, not {hold_out}")
    if seed < 0:
        raise OhaeError(f"the seed cannot be negative, as {seed} is")
    new = [new_outputs] if isinstance(new_outputs, str) else list(new_outputs)
    for each in new:
        check_new_output(each)
    task = task or next(iter(new), HATE)
    kept = None if output is None else _free_folder(output)
    source, name = _source(start)
    saved = source if isinstance(source, Path) and (source / MANIFEST).is_file() else None
    if keep_weights and not saved:
        raise OhaeError(f"{name} is not a saved ohae model, so it can only be fine-tuned")
    correctable = saved if saved and (keep_weights or not encoder_in(saved)) else None
    if correctable and (settings or mitigations):
        raise OhaeError(f"settings and mitigations are for fine-tuning an encoder, but {name} would get corrections")
    if not correctable and set(new) - {task}:
        raise OhaeError(f"fine-tuning {name} learns one output: name a single new one, or use --keep-weights")
    if mitigations and task != HATE:
        raise OhaeError(f"mitigations work on the output {HATE}, not on {task}")
    layout = LabelledLayout(
        column=column if labels is None else TEXT,
        label_column=label_column if labels is None else None,
        header=header,
        hate_values=hate_values,
        not_hate_values=not_hate_values,
        other_labels=other_labels,
        label_separator=label_separator,
        encoding=encoding,
        sheet=sheet,
        format=format,
    )
    outputs = [*(read_manifest(saved).outputs if saved else ()), *new]
    rows = read_labelled(_table(texts, labels), layout, outputs, task=task, both_classes=not correctable)
    held = held_out(rows, task, hold_out, seed)

    def fine_tuned(checkpoint: str, *parts: Sequence[LabelledText]) -> None:
        from ohae.training.fine_tuning import fine_tune

        training, valid = (
            [Record("own", r.document, r.text, {"labels": {task: r.labels[task]}}) for r in p] for p in parts
        )
        resources = _resources(keywords or {}, domains or {}, corpora or {})
        fine_tune(checkpoint, scratch, task, training, valid, settings or {}, mitigations, resources, seed)

    with naming_failures(kept or "the model"), ExitStack() as cleanup:
        scratch = cleanup.enter_context(scratch_folder())
        if correctable:
            outcome = correct(correctable, name, scratch, task, new, rows, held)
        else:
            outcome = retrain(str(source), name, scratch, task, rows, held, fine_tuned)
        # A start that gave no scores had nothing to ruin.
        if outcome.reference.before and not force:
            outcome.reference.refuse_faults("check the labels, and add rows of the other kind")
        summary = f"{outcome.summary}\n\n{outcome.reference.summary()}"
        write_trained_card(scratch, name, source if isinstance(source, Path) else None, summary)
        if kept:
            _copy_model(scratch, kept)
        model = TrainedModel(kept or scratch, task, outcome, summary)
        weakref.finalize(model, cleanup.pop_all().close)
    if not quiet:
        print(summary)
    return model


def _source(start: Folder | None) -> tuple[Path | str, str]:
    """A folder or a Hugging Face name, and what a card may call it, which is never a path of this machine."""
    if start is None:
        return packaged_folder(), "the packaged model"
    if not isinstance(start, str | os.PathLike):
        raise OhaeError(f"the model to start from is a folder or a Hugging Face name, not a {type(start).__name__}")
    folder = Path(start).expanduser()
    if (folder / MANIFEST).is_file() or (folder / "config.json").is_file():
        return folder.resolve(), f"`{folder.resolve().name}`"
    owner, *rest = str(start).split("/")
    if isinstance(start, str) and len(rest) == 1 and owner[:1].isalnum() and not Path(owner).exists():
        return start, f"`{start}`"
    found = f"has neither {MANIFEST} nor config.json" if folder.exists() else "does not exist"
    raise OhaeError(f"{folder} {found}: start from a model's folder, or a Hugging Face name as owner/model")


def _table(texts: Iterable[str] | Source, labels: Iterable[object] | None) -> Source:
    if labels is None:
        if isinstance(texts, list | tuple):
            raise OhaeError("give a label for each text, as in ohae.train(texts, labels)")
        return cast(Source, texts)
    columns: dict[str, Any] = {}
    for name, values in ((TEXT, texts), ("label", labels)):
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable) or hasattr(type(values), "columns"):
            raise OhaeError(f"the {name}s must be a list with one for each row, not a {type(values).__name__}")
        columns[name] = values if hasattr(values, "__len__") else list(values)
    if len(columns[TEXT]) != len(columns["label"]):
        raise OhaeError(f"there are {len(columns[TEXT])} texts but {len(columns['label'])} labels")
    return columns


def _resources(
    keywords: Mapping[str, Sequence[str]], domains: Mapping[str, Sequence[str]], corpora: Mapping[str, Sequence[Record]]
) -> "Resources":
    from ohae.corpora.keywords import standard_keywords
    from ohae.text.normalise import normalise, text_id
    from ohae.training.mitigation import Resources

    for what, lists in (("keywords", keywords), ("domains", domains)):
        if not isinstance(lists, Mapping) or any(isinstance(each, str) or not all(each) for each in lists.values()):
            raise OhaeError(f'{what} must give lists of strings by name, as in {{"mine": ["…", "…"]}}')
    usual = standard_keywords()
    own = {name: [normalise(word) for word in words] for name, words in keywords.items()}
    pools = {name: [Record(name, text_id(text), text) for text in texts] for name, texts in domains.items()}
    return Resources(usual.model_copy(update={"lists": usual.lists | own}), pools, corpora)


def _free_folder(folder: Folder) -> Path:
    path = Path(folder).expanduser().absolute()
    check_new_folder(path)
    return path


def _copy_model(source: Path, target: Path) -> None:
    with creating_folder(target) as copy:
        copy_folder(source, copy)
