"""The files of a model that a site has calibrated or trained: its manifest, and a card that agrees with it."""

import re
from pathlib import Path

from ohae.errors import OhaeError
from ohae.files import check_new_folder, copy_folder, creating_folder, write_text
from ohae.models.card import add_section, read_card
from ohae.models.detector import Detector
from ohae.models.saved import CARD, read_manifest, update_manifest
from ohae.outputs import MEANINGS

_CREDITS = "Data and licences"
_NOTICES = ("LICENSE*", "LICENCE*", "NOTICE*", "CREDITS*")
_OWN_ROWS = "- Rows that this model's maker labelled or supplied. Their terms are not recorded here."
_LIMITS = """\
- The figures above come from few rows of one source. Measure the model with `ohae audit`, and set its threshold with
  `ohae calibrate`, on rows that it has not learned from.
- It keeps the limits of the model that it started from, and any bias in the new labels.
- It is an aid to people who moderate. Do not let it punish anyone by itself.
"""


def check_copyable(detector: Detector, output: Path) -> None:
    """Refuse, before any scoring, a model or a folder that cannot take the result."""
    if detector.folder is None:
        raise OhaeError(
            f"{detector.name} is not a saved ohae model, so it cannot store a threshold: "
            "name no output folder, and give the printed threshold to `predict`"
        )
    if output.resolve().is_relative_to(detector.folder):
        raise OhaeError(f"{output} is the model's own folder, or inside it: choose another")
    check_new_folder(output)


def write_calibrated(detector: Detector, summary: str, output: Path) -> None:
    """A copy of the detector's folder, with the levels and the lists that it has now."""
    assert detector.folder
    with creating_folder(output) as copy:
        copy_folder(detector.folder, copy)
        lists = detector.lists
        update_manifest(copy, outputs=detector.settings, allow=lists.allow, block=lists.block, block_as=lists.block_as)
        _describe_outputs(copy)
        opening = "`ohae calibrate` set the thresholds. Any other figure in this card is for those that it replaced."
        add_section(copy, "Thresholds for one site", f"{opening}\n\n```text\n{summary}\n```\n")


def write_trained_card(target: Path, start: str, folder: Path | None, summary: str) -> None:
    """`start` names the starting model. If that has a `folder`, its credits and licence files are passed on."""
    credits = f"- {start}: its own card gives its data and licence, which apply to this model too."
    if folder and (folder / CARD).is_file():
        card = (folder / CARD).read_text(encoding="utf-8", errors="replace")
        # A card in another form is quoted whole, so that no credit is lost.
        section = re.search(rf"^## {_CREDITS}\n(.*?)(?=^## |\Z)", card, re.MULTILINE | re.DOTALL)
        quoted = "\n".join(f"> {line}".rstrip() for line in card.splitlines())
        credits = section[1].replace(_OWN_ROWS, "").strip() if section else f"{credits}\n\n{quoted}"
    for notice in (path for pattern in _NOTICES for path in (folder.glob(pattern) if folder else ())):
        if notice.is_file():
            (target / notice.name).write_bytes(notice.read_bytes())
    write_text(target / CARD, f"# A Korean hate-speech classifier made with `ohae train`\n\n{summary}\n")
    _describe_outputs(target)
    add_section(target, _CREDITS, f"{_OWN_ROWS}\n{credits}\n")
    add_section(target, "Known limits", _LIMITS)


def _describe_outputs(folder: Path) -> None:
    """What the card says that an output means stays."""
    meanings = dict(re.findall(r"(?m)^- `(\w+)`, flagged from [^:]*: (.*)\.$", read_card(folder)))
    lines = []
    for name, each in read_manifest(folder).outputs.items():
        hidden = (
            "" if each.hide_threshold is None else f" and hidden from {max(each.hide_threshold, each.threshold):.6g}"
        )
        meaning = (MEANINGS | meanings).get(name, "as the site labelled it")
        lines.append(f"- `{name}`, flagged from {each.threshold:.6g}{hidden}: {meaning}.\n")
    add_section(folder, "Outputs", "".join(lines))
