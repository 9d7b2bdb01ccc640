"""`ohae review`: judge the drawn test sentences, in the terminal or through a sheet."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ohae.corpora.review.verdicts import (
    JUDGEMENTS,
    Judge,
    Judgement,
    Verdict,
    prevailing,
    read_verdicts,
    write_verdicts,
)
from ohae.errors import OhaeError
from ohae.pipeline.layout import VERDICTS, harmless_sets

if TYPE_CHECKING:
    from ohae.corpora.review.queue import Review, Sentence

# Digits, because a Korean input method holds letters back until their syllable is whole.
_VERDICT_KEYS = {str(key): judgement for key, judgement in enumerate(JUDGEMENTS, start=1)}
_UNDO_KEYS = ("u", "ㅕ", "\x7f", "\b")
_QUIT_KEYS = ("q", "ㅂ", "")
_PROMPT = "1 harmless  2 hateful  3 broken  space skip  u undo  q quit > "


class By(StrEnum):
    person = "person"
    model = "model"


def review(
    by: Annotated[By, typer.Option(help="Who gives the verdicts.")] = By.person,
    recheck: Annotated[bool, typer.Option("--recheck", help="Take the sentences that only a model judged.")] = False,
    export: Annotated[Path | None, typer.Option(metavar="SHEET", help="Write an .xlsx or .csv to fill in.")] = None,
    filled: Annotated[Path | None, typer.Option("--import", metavar="SHEET", help="Read a filled-in sheet.")] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of an imported CSV, such as cp949.")] = "utf-8",
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of an imported workbook.")] = None,
) -> None:
    """Judge the sentences drawn for the test sets."""
    from ohae.corpora.review.queue import Review, judged_by_model, read_drawn, unjudged
    from ohae.corpora.review.sheet import read_sheet, write_sheet

    if filled and (export or recheck):
        raise OhaeError("--import cannot be combined with --export or --recheck")
    if sheet is not None and not filled:
        raise OhaeError("--sheet goes with --import")
    paths = [path for split in ("test", "valid") for path in sorted(harmless_sets(split).glob("*.jsonl"))]
    if not paths:
        raise OhaeError("no drawn sentences here: run this in the project's folder, after dvc repro or dvc pull")
    judge: Judge = by.value
    drawn, verdicts = read_drawn(paths), read_verdicts(VERDICTS)
    waiting = (judged_by_model if recheck else unjudged)(drawn, verdicts)

    if filled:
        _import(read_sheet(filled, drawn, verdicts, encoding, sheet), judge)
    elif not waiting:
        by_model = len(judged_by_model(drawn, verdicts))
        hint = f" Judged only by a model: {by_model}; --recheck shows them." if by_model else ""
        typer.echo(f"Nothing to review.{hint}")
    elif export:
        write_sheet(export, waiting)
        typer.echo(f"Sentences written to {export}: {len(waiting)}. Fill in 'verdict' with {', '.join(JUDGEMENTS)}.")
    else:
        _ask(Review(waiting, VERDICTS, judge))


def _import(judgements: dict[str, Judgement], by: Judge) -> None:
    given = {key: Verdict(judgement, by) for key, judgement in judgements.items()}
    stored = read_verdicts(VERDICTS)
    merged = {key: prevailing(stored.get(key, verdict), verdict) for key, verdict in given.items()}
    write_verdicts(VERDICTS, stored | merged)
    outranked = [key for key in given if merged[key].verdict != given[key].verdict]
    for key in outranked:
        typer.echo(f"{key} stays {merged[key].verdict}, by a {merged[key].by}, not {given[key].verdict}", err=True)
    _report(len(given) - len(outranked))


def _ask(session: "Review") -> None:
    if sys.stdin is None or not sys.stdin.isatty():
        raise OhaeError("reviewing by key needs a terminal: without one, use --export and --import")
    # The pass ends only on quitting, so that the last verdict can be undone too.
    while True:
        if sentence := session.current:
            _show(sentence, f"{session.position + 1}/{len(session.sentences)}")
        typer.echo(_PROMPT if sentence else "\nThat was the last.  u undo  q quit > ", nl=False, err=True)
        key = _wait_for([*_UNDO_KEYS, *_QUIT_KEYS, *([*_VERDICT_KEYS, " "] if sentence else ["\r"])])
        if key in _VERDICT_KEYS:
            session.judge(_VERDICT_KEYS[key])
            typer.echo(_VERDICT_KEYS[key], err=True)
        elif key == " ":
            session.skip()
            typer.echo("skipped", err=True)
        elif key in _UNDO_KEYS:
            session.undo()
            typer.echo("undo", err=True)
        else:
            typer.echo(err=True)
            _report(session.judged)
            return


def _wait_for(keys: list[str]) -> str:
    try:
        while (key := typer.getchar().lower()) not in keys:
            pass
    except (KeyboardInterrupt, EOFError):
        return "q"
    return key


def _show(sentence: "Sentence", progress: str) -> None:
    keyword = typer.style(f"【{sentence.keyword}】", bold=True, reverse=True)
    typer.secho(f"\n{progress}  {sentence.domain}, {sentence.origin}", dim=True, err=True)
    typer.echo(f"{sentence.before}{keyword}{sentence.after}", err=True)


def _report(count: int) -> None:
    typer.echo(f"Verdicts saved in {VERDICTS}: {count}." + (" Run dvc repro to apply them." if count else ""))
