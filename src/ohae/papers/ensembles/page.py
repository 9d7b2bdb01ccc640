"""One task's page of results, beside the paper's, and its Kaggle submission."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from ohae.corpora.tasks import CLASSES
from ohae.files import replacing
from ohae.metrics.intervals import Interval
from ohae.papers.ensembles.figures import TaskFigures, TaskResults
from ohae.papers.ensembles.fitting import SHRUNK
from ohae.papers.ensembles.scores import Labels
from ohae.papers.ensembles.selection import GRADED
from ohae.tables.printed import table
from ohae.tables.writer import guarded

COLUMN = "Paper (withheld test split)"
CAVEAT = (
    "The paper's figures (Yun, Kang and Kim, 2023) are Kaggle F1 on the withheld test split, from other members. "
    "They cannot be compared with dev."
)

_F1 = {
    "gender": {"baseline": 0.6814, "best_single": 0.7416, "weighted": 0.7711},
    "bias": {"baseline": 0.6326, "best_single": 0.6955, "weighted": 0.7139, "label_distribution_hand_set": 0.7166},
    "hate": {"baseline": 0.5255, "best_single": 0.6431, "weighted": 0.6524, "label_distribution_hand_set": 0.6574},
}


def paper_f1(task: str, method: str) -> float | None:
    return _F1[task].get(method)


def paper_cell(task: str, method: str) -> str | None:
    """With the paper's four decimals."""
    f1 = paper_f1(task, method)
    return None if f1 is None else f"{f1:.4f}"


def page(title: str, note: str, *blocks: str) -> str:
    parts = [f"# {title}", *([f"> **{note}**"] if note else []), *blocks]
    return "\n\n".join(part.rstrip("\n") for part in parts) + "\n"


def with_interval(interval: Interval, signed: bool = False) -> str:
    form = "+z.3f" if signed else ".3f"
    return f"{interval['value']:{form}} [{interval['low']:{form}}, {interval['high']:{form}}]"


def task_page(results: TaskResults, note: str) -> str:
    selection = results.selection
    return page(
        f"Ensembles for {selection.task}",
        note,
        f"Cross-validation inside valid selects **{selection.selected}**. Figures are macro-F1, with 95% bootstrap "
        f"intervals. Differences are paired, and are from **{selection.best_member}**, which `best_single` chooses.",
        _overview(results),
        *_findings(results),
        CAVEAT,
        "## Classes",
        "The selected method, on dev.",
        _classes(results.methods[selection.selected]),
        "![Confusion matrices](confusion.png)",
        "## Weights",
        *_weights(results),
        "![Macro-F1 against the weights](weights.png)",
        "## Label co-occurrence",
        "Rows of train.",
        *(_by_class(other, selection.task, counts) for other, counts in results.cooccurrence.items()),
    )


def _overview(results: TaskResults) -> str:
    selection, task = results.selection, results.selection.task
    rows: list[list[object]] = [
        ["commonest class", "constant", None, None, results.constant, None, None],
        ["the paper's baseline", "published", None, None, None, None, paper_cell(task, "baseline")],
    ]
    for name, figures in results.members.items():
        rows.append([name, "member", results.members_on_valid[name], None, *_dev_cells(figures), None])
    for name, method in selection.methods.items():
        kind = "**selected**" if name == selection.selected else "method"
        dev = _dev_cells(results.methods[name])
        rows.append([name, kind, method.valid, method.cross_validated, *dev, paper_cell(task, name)])
    return table(["Model", "Kind", "Valid", "Cross-validated", "Dev", f"Dev − {selection.best_member}", COLUMN], rows)


def _findings(results: TaskResults) -> Iterator[str]:
    task = results.selection.task
    if f"{GRADED}weighted" in results.methods:
        yield (
            f"The methods named `{GRADED}…` may also use the members that started from model-graded labels of other "
            "texts. The others keep to BEEP!'s own labels, as the paper did."
        )
    for method in (method for method in results.methods if method in _F1[task] and method != "best_single"):
        theirs, ours = _F1[task][method] - _F1[task]["best_single"], results.methods[method]["difference"]
        verdict = "replicates" if ours["low"] > 0 else "is reversed" if ours["high"] < 0 else "is within noise"
        yield (
            f"In the paper, `{method}` gains {theirs:+.3f} on the best single member. Here that {verdict}, at "
            f"{with_interval(ours, signed=True)}."
        )


def _dev_cells(figures: TaskFigures) -> list[str]:
    return [with_interval(figures["macro_f1"]), with_interval(figures["difference"], signed=True)]


def _classes(figures: TaskFigures) -> str:
    rows = [
        [name, of_class["rows"], of_class["precision"], of_class["recall"], with_interval(of_class["f1"])]
        for name, of_class in figures["classes"].items()
    ]
    return table(["Class", "Rows", "Precision", "Recall", "F1"], rows)


def _weights(results: TaskResults) -> Iterator[str]:
    selection, searched = results.selection, ("weighted", SHRUNK)
    weights = {n: method.combination.weights for n, method in selection.methods.items() if n.endswith(searched)}
    rows = [[member, *(of_method.get(member, 0.0) for of_method in weights.values())] for member in selection.members]
    yield table(["Member", *weights], rows)
    for name, method in selection.methods.items():
        if method.shrinkage:
            yield f"`{name}` moves the searched weights {method.shrinkage:.0%} of the way toward equal ones."
    if searches := results.searches:
        yield (
            f"On valid, the exact search reaches {searches['exact']:.4f} and the fast search {searches['fast']:.4f}: "
            f"a shortfall of {searches['shortfall']:.4f}."
        )
    for name, method in selection.methods.items():
        if informant := method.combination.informant:
            informing = informant.combination.task
            yield f"Factors of {name}, by the predicted class of {informing}, at strength {informant.strength:g}:"
            yield _by_class(informing, selection.task, informant.factors)


def _by_class(other: str, task: str, cells: Sequence[Sequence[float]]) -> str:
    header = [other, *(f"{task} = {name}" for name in CLASSES[task])]
    return table(header, [[name, *row] for name, row in zip(CLASSES[other], cells, strict=True)])


def write_submission(path: Path, texts: Sequence[str], predicted: Labels) -> None:
    """A row per text, in order. The label is the index of its class."""
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        file.write("comments,label\n")
        # Always quoted: with this line ending, csv would leave a lone carriage return bare and so split the row.
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(zip(map(guarded, texts), predicted.tolist(), strict=True))
