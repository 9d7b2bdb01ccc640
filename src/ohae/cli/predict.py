"""`ohae predict`"""

import errno
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import options
from ohae.errors import OhaeError

_OUR_KEYS = ("text", "score", "label", "scores", "flags")
# JSON allows these, but some readers end a line at them, terminals obey them, and UTF-8 has no lone surrogates.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def predict(
    model: options.ModelArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table, a text per line, or - for standard input.")],
    column: options.ColumnOption = "text",
    keep: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A column to carry through. Repeat for more.")
    ] = None,
    threshold: options.ThresholdOption = None,
    encoding: options.EncodingOption = "utf-8",
    sheet: options.SheetOption = None,
    format: options.FormatOption = None,
    hate_labels: options.HateLabelsOption = None,
    task: options.TaskOption = None,
    quantise: Annotated[bool, typer.Option("--quantise", help="Quicker on a CPU, and a little less exact.")] = False,
) -> None:
    """Print a JSON line for each row, with its text, score and label, and every output's score and flag."""
    from tqdm import tqdm

    from ohae.bulk import map_batches
    from ohae.corpora.tables import read_table
    from ohae.models.prediction import in_batches

    kept = _columns_by_key(keep or [])
    job = _Job(model, tuple(hate_labels or ()), task, threshold, column, kept, quantise)
    job([])  # Refuses a bad model at once, even if there are no rows.
    columns = list(dict.fromkeys([column, *kept.values()]))
    rows = read_table(file, columns, format=options.reader_format(format), encoding=encoding, sheet=sheet)
    # Where the rows themselves scroll past, a bar would only tear them.
    with tqdm(unit=" rows", disable=sys.stdout.isatty() or not sys.stderr.isatty()) as progress:
        batches = in_batches((row.cells for row in rows), lambda cells: sum(map(len, cells.values())))
        for lines in map_batches(job, batches):
            _print(lines)
            progress.update(len(lines))


@dataclass(frozen=True)
class _Job:
    """From rows to JSON lines. It holds the model's name, not the model, so it can be sent to another process."""

    model: str
    hate_labels: tuple[str, ...]
    task: str | None
    threshold: float | None
    column: str
    kept: dict[str, str]
    quantise: bool = False

    def __call__(self, rows: Sequence[Mapping[str, str]]) -> list[str]:
        from ohae.models.prediction import open_once, predict

        detector = open_once(self.model, self.hate_labels, self.task, self.quantise)
        results = predict(detector, [cells[self.column] for cells in rows], self.threshold)
        return [
            _json_line({key: cells[name] for key, name in self.kept.items()} | vars(result))
            for cells, result in zip(rows, results, strict=True)
        ]


def _columns_by_key(keep: Sequence[str]) -> dict[str, str]:
    kept = {f"input_{name}" if name in _OUR_KEYS else name: name for name in keep}
    if lost := [name for name in keep if name not in kept.values()]:
        name = lost[0].removeprefix("input_")
        raise OhaeError(f"--keep {name} is printed as input_{name}, so it cannot go with --keep input_{name}")
    return kept


def _json_line(fields: Mapping[str, object]) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(fields, ensure_ascii=False))


def _print(lines: Iterable[str]) -> None:
    try:
        print("\n".join(lines), flush=True)
    except OSError as error:
        # Typer ends quietly on a closed pipe, which Windows reports under another number.
        if error.errno == errno.EINVAL:
            raise OSError(errno.EPIPE, "the pipe is closed") from error
        raise
