"""`ohae predict`"""

import errno
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ohae.cli import options
from ohae.errors import OhaeError

_OUR_KEYS = ("text", "score", "label")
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
) -> None:
    """Print a JSON line with text, score and label for each row."""
    from tqdm import tqdm

    from ohae.corpora.tables import read_table
    from ohae.models import prediction
    from ohae.models.detector import open_detector

    kept = _columns_by_key(keep or [])
    detector = open_detector(model, hate_labels, task)
    columns = list(dict.fromkeys([column, *kept.values()]))
    rows = read_table(file, columns, format=options.reader_format(format), encoding=encoding, sheet=sheet)
    # Where the rows themselves scroll past, a bar would only tear them.
    with tqdm(unit=" rows", disable=sys.stdout.isatty() or not sys.stderr.isatty()) as progress:
        for batch in prediction.in_batches(rows, lambda row: sum(map(len, row.cells.values()))):
            results = prediction.predict(detector, [row.cells[column] for row in batch], threshold)
            _print(
                _json_line({key: row.cells[name] for key, name in kept.items()} | vars(result))
                for row, result in zip(batch, results, strict=True)
            )
            progress.update(len(batch))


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
