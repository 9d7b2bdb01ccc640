"""The card of a model that `ohae train` made."""

import re
from pathlib import Path

from ohae.files import write_text

_CARD = "README.md"
_CREDITS = "Data and licences"
_NOTICES = ("LICENSE*", "LICENCE*", "NOTICE*", "CREDITS*")
_OWN_ROWS = "- Rows that this model's maker labelled or supplied. Their terms are not recorded here."
_LIMITS = """\
- The figures above come from few rows of one source. Measure the model with `ohae audit`, and set its threshold with
  `ohae calibrate`, on rows that it has not learned from.
- It keeps the limits of the model that it started from, and any bias in the new labels.
- It is an aid to people who moderate. Do not let it punish anyone by itself."""


def write_tuned_card(target: Path, start: str, folder: Path | None, summary: str) -> None:
    """`start` names the starting model. If that has a `folder`, its credits and licence files are passed on."""
    credits = f"- {start}: its own card gives its data and licence, which apply to this model too."
    if folder and (folder / _CARD).is_file():
        card = (folder / _CARD).read_text(encoding="utf-8", errors="replace")
        # A card in another form is quoted whole, so that no credit is lost.
        section = re.search(rf"^## {_CREDITS}\n(.*?)(?=^## |\Z)", card, re.MULTILINE | re.DOTALL)
        quoted = "\n".join(f"> {line}".rstrip() for line in card.splitlines())
        credits = section[1].replace(_OWN_ROWS, "").strip() if section else f"{credits}\n\n{quoted}"
    for notice in (path for pattern in _NOTICES for path in (folder.glob(pattern) if folder else ())):
        if notice.is_file():
            (target / notice.name).write_bytes(notice.read_bytes())
    sections = [
        "# A Korean hate-speech classifier made with `ohae train`",
        summary,
        f"## {_CREDITS}\n\n{_OWN_ROWS}\n{credits}",
        f"## Known limits\n\n{_LIMITS}\n",
    ]
    write_text(target / _CARD, "\n\n".join(sections))
