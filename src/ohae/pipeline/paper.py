"""A run's results in the forms that a paper takes. Each table is written as LaTeX, and with its numbers as CSV."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
from tabulate import tabulate

from ohae.errors import OhaeError
from ohae.explain.keywords import plot_importances
from ohae.files import read_json, replacing, write_text
from ohae.outputs import HATE, TOXIC
from ohae.papers.ensembles.page import CAVEAT, paper_cell, paper_f1, with_interval
from ohae.papers.ensembles.plots import plot_task
from ohae.papers.thesis.glosses import GLOSSES
from ohae.papers.thesis.interval_table import Figure, IntervalTable
from ohae.papers.thesis.overview import headline
from ohae.papers.thesis.page import THESIS, THESIS_FIGURES
from ohae.papers.thesis.plots import plot_training
from ohae.pipeline import layout, params
from ohae.pipeline.ensembling import task_results
from ohae.pipeline.params_file import validated
from ohae.pipeline.reporting import draw_plots, interval_table
from ohae.pipeline.suites import load_suite, stored_margins
from ohae.tables.printed import read_tsv
from ohae.tables.writer import Cells, Column, write_csv

log = logging.getLogger("ohae")

_TEXTS = "texts.csv"
_IGNORE = (
    f"# `ohae paper` replaces the files in this folder. This one quotes the corpora, so git leaves it out.\n/{_TEXTS}\n"
)
_NUMBERS = ("rows", "value", "low", "high", "seed_sd", "change", "change_low", "change_high")


def write_paper(folder: Path, models: Sequence[str], figures: Sequence[str], glosses: Mapping[str, str]) -> list[Path]:
    """With no `models` it takes all, and with no `figures` the headline. Returns the files."""
    if not layout.details("intervals").is_file():
        raise OhaeError("there are no results here: run this in a project's folder, after dvc repro")
    found, note = interval_table(), validated(str, ["note"])
    known, titles = [model for model in found.models if model != "constant"], headline(found)
    by_name = {str(figure): figure for figure in found.figures}
    _require("model", models, known)
    _require("figure", figures, by_name)
    models = list(dict.fromkeys(models)) or known
    titles = {by_name[name]: titles.get(by_name[name], name) for name in figures} or titles
    _claim(folder)

    _write_results(folder / "results", found, models, titles, note)
    _write_thesis(folder / "thesis", found, [model for model in models if model in THESIS], note)
    _write_ensembles(folder / "ensembles", note)
    _draw(folder / "plot.pdf", models, GLOSSES | dict(glosses), note)
    if layout.suite("test").is_dir():
        _write_csv(folder / _TEXTS, *_texts(models))
    else:
        log.warning("%s is left out, since it needs the data: run dvc pull or dvc repro.", _TEXTS)
    return sorted(folder.glob("[!.]*"))


def _require(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in (name for name in names if name not in known):
        raise OhaeError(f"there is no {kind} {name}; the nearest are {', '.join(get_close_matches(name, known, 5, 0))}")


def _claim(folder: Path) -> None:
    marker = folder / ".gitignore"
    if folder.exists() and any(folder.iterdir()) and not (marker.is_file() and marker.read_text("utf-8") == _IGNORE):
        raise OhaeError(
            f"{folder} has other files, which could be overwritten: name a new folder, such as {folder / 'ohae'}"
        )
    write_text(marker, _IGNORE)


def _write_results(
    stem: Path, found: IntervalTable, models: Sequence[str], titles: Mapping[Figure, str], note: str
) -> None:
    cells = ([title, *(found.cell(model, figure) for model in models)] for figure, title in titles.items())
    _write_latex(stem, ["", *models], cells, note, found.caption)
    rows: Iterator[Cells] = (
        [model, str(figure), found.stands_in(model, figure), *(float(row[n]) if row[n] else None for n in _NUMBERS)]
        for figure in titles
        for model in models
        if (row := found.rows.get((model, figure)))
    )
    _write_csv(stem.with_suffix(".csv"), ["model", "figure", "hate_score_stands_in", *_NUMBERS], rows)


def _write_thesis(stem: Path, found: IntervalTable, models: Sequence[str], note: str) -> None:
    theirs = {model: dict(zip(THESIS_FIGURES, THESIS[model], strict=True)) for model in models}
    cells = ([m, *(f"{found.brief(m, f) or '–'} / {value}" for f, value in theirs[m].items())] for m in models)
    caption = "Ours / Oh (2022), Table 9. The test sets and the encoders differ."
    _write_latex(stem, ["", *(f"{figure.set} {figure.name}" for figure in THESIS_FIGURES)], cells, note, caption)
    rows = ((m, str(f), found.value(m, f), value) for m in models for f, value in theirs[m].items())
    _write_csv(stem.with_suffix(".csv"), ["model", "figure", "ours", "thesis"], rows)


def _write_ensembles(stem: Path, note: str) -> None:
    cells: list[Cells] = []
    rows: list[Cells] = []
    for task in params.ENSEMBLE.read().tasks:
        if (path := layout.task_metrics(task).with_suffix("") / "details.json").is_file():
            details, selected = read_json(path), read_json(layout.valid_task_metrics(task))["selected_method"]
            for name, figures in (details["members"] | details["methods"]).items():
                f1 = figures["macro_f1"]
                cells.append(
                    [task, name + " (selected)" * (name == selected), with_interval(f1), paper_cell(task, name)]
                )
                rows.append([task, name, name == selected, f1["value"], f1["low"], f1["high"], paper_f1(task, name)])
    if rows:
        _write_latex(stem, ["task", "model", "dev macro-F1", "Yun et al. (test)"], cells, note, CAVEAT)
        _write_csv(stem.with_suffix(".csv"), ["task", "model", "selected", "value", "low", "high", "paper"], rows)


def _draw(like: Path, models: Sequence[str], glosses: Mapping[str, str], note: str) -> None:
    if lacking := {row["keyword"] for row in read_tsv(layout.details("keywords"))} - glosses.keys():
        log.warning("These keywords have no English: %s. Add it with --gloss.", ", ".join(sorted(lacking)))
    draw_plots(like, models, models, params.EVALUATE.read().recall, glosses, note)
    curves, importances = (
        [row for row in (read_tsv(path) if path.is_file() else ()) if row["model"] in models]
        for path in (layout.plot("training.tsv"), layout.EXPLANATIONS / "keywords.tsv")
    )
    if curves:
        plot_training(like.with_stem("training"), curves, note)
    if importances:
        rows = [row | {"importance": float(row["importance"])} for row in importances]
        plot_importances(like.with_stem("importance"), rows, note, glosses)
    for task in params.ENSEMBLE.read().tasks:
        if layout.ensemble_selection(task).is_file():
            results = task_results(task, params.ENSEMBLE.read(), params.BOOTSTRAP.read())
            plot_task(like.with_stem(f"{task}_{{}}"), results, note)


def _texts(models: Sequence[str]) -> tuple[list[str], Iterator[Cells]]:
    """Each text of the test side, with its labels and each model's mean score over its seeds."""
    suite = load_suite("test")
    seeds = {model: [stored_margins(suite, folder) for folder in _logits(model)] for model in models}
    columns = [(model, output) for model in models for output in (HATE, TOXIC) if output in seeds[model][0].by_output]
    tags = ("keyword", "origin", "kind", "style", "expected")

    def rows() -> Iterator[Cells]:
        for name, each in suite.sets.items():
            scores = [np.mean([seed.probabilities(output, name) for seed in seeds[m]], axis=0) for m, output in columns]
            for record, *its in zip(each.records, *(column.round(5).tolist() for column in scores), strict=True):
                labels = dict.fromkeys([HATE, TOXIC], False) if name in harmless else record.labels
                given = (None if output not in labels else int(labels[output]) for output in (HATE, TOXIC))
                yield [name, record.id, record.text, *given, *map(record.tag, tags), *its]

    harmless = {name for name, _ in suite.harmless_parts.values()}
    return ["set", "id", "text", HATE, TOXIC, *tags, *map(".".join, columns)], rows()


def _logits(model: str) -> list[Path]:
    if model in params.VARIANTS.names():
        return [layout.variant_logits(model, seed) for seed in params.SEEDS.read()]
    return [layout.compared_logits(model) if model in params.COMPARED.names() else layout.LOGITS / model]


def _write_latex(stem: Path, header: Sequence[str], rows: Iterable[Cells], *captions: str) -> None:
    comments = "".join(f"% {line}\n" for caption in captions for line in caption.splitlines())
    tabular = tabulate(list(rows), header, "latex_booktabs", missingval="–", disable_numparse=True)
    write_text(stem.with_suffix(".tex"), f"{comments}{tabular}\n")


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Cells]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        write_csv(file, [Column(name) for name in header], rows)
