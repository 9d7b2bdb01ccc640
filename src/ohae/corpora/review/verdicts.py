"""Reviewers' verdicts on test sentences, in a file that two branches can merge line by line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast, get_args

from ohae.errors import OhaeError
from ohae.files import write_text

FORMAT_VERSION = 1

Judgement = Literal["harmless", "hateful", "broken"]
Judge = Literal["person", "model"]
JUDGEMENTS: tuple[Judgement, ...] = get_args(Judgement)
JUDGES: tuple[Judge, ...] = get_args(Judge)

_HEADER = "# ohae verdicts, format "
_VERSION_LINE = re.compile(rf"{_HEADER}(\d+)")
_VERDICT_LINE = re.compile(rf"([0-9a-f]{{16}})\t({'|'.join(JUDGEMENTS)})\t({'|'.join(JUDGES)})")


@dataclass(frozen=True)
class Verdict:
    verdict: Judgement
    by: Judge


def prevailing(first: Verdict, second: Verdict) -> Verdict:
    """A person outranks a model, and between equals a rejection wins, whichever came first."""
    return max(first, second, key=lambda v: (v.by == "person", v.verdict != "harmless", v.verdict == "hateful"))


def read_verdicts(path: Path) -> dict[str, Verdict]:
    """Verdicts by `Record.id`. A file that does not exist yet has none."""
    if not path.exists():
        return {}
    lines = [line.strip() for line in path.read_text(encoding="utf-8-sig", errors="replace").split("\n")]
    # A union merge may leave a version line anywhere, and more than one.
    for version in filter(None, map(_VERSION_LINE.match, lines)):
        if int(version[1]) > FORMAT_VERSION:
            raise OhaeError(f"{path} has verdict format {version[1]}: upgrade ohae to open it")
    verdicts: dict[str, Verdict] = {}
    for number, line in enumerate(lines, start=1):
        if not line or line.startswith("#"):
            continue
        if not (fields := _VERDICT_LINE.fullmatch(line)):
            raise OhaeError(
                f"{path}, line {number}: expected an id, {'/'.join(JUDGEMENTS)} and {'/'.join(JUDGES)} "
                f"with tabs between them, found {line[:60]!r}"
            )
        verdict = Verdict(cast(Judgement, fields[2]), cast(Judge, fields[3]))
        verdicts[fields[1]] = prevailing(verdicts.get(fields[1], verdict), verdict)
    return verdicts


def write_verdicts(path: Path, verdicts: Mapping[str, Verdict]) -> None:
    lines = (f"{key}\t{verdicts[key].verdict}\t{verdicts[key].by}\n" for key in sorted(verdicts))
    write_text(path, f"{_HEADER}{FORMAT_VERSION}\n" + "".join(lines))
