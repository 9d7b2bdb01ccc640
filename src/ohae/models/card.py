"""The model card that goes in every saved model's folder."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ohae.errors import OhaeError
from ohae.files import write_text
from ohae.models.saved import CARD, read_manifest
from ohae.outputs import HATE, MEANINGS
from ohae.settings import Settings

_TASK_MEANINGS = {
    "gender": "whether the text shows gender bias",
    "bias": "whether the text shows no bias, gender bias or another social bias",
    "hate": "whether the text is harmless, offensive or hateful, aimed at a group or not",
}
_CALIBRATED = "Scores are calibrated for the share of hate in `valid`, which may be far above yours."
_LIMITS = """\
- It learned from short Korean comments. It may flag a harmless mention of a group, above all in other kinds of
  text, and may miss hate that is implicit or politely worded.
- It reads one text alone, so it can take a quotation or a reclaimed word for an attack.
- {scores} Measure it on your own comments and set the threshold there.
- It is an aid to people who moderate. Do not let it punish anyone by itself.
"""


class Provenance(Settings):
    """What a card says about a model's training data."""

    hate_means: str
    credits: dict[str, str]
    note: str

    def crediting(self, sources: Iterable[str], credits: Mapping[str, str]) -> "Provenance":
        return self.model_copy(update={"credits": {source: credits[source] for source in sources}})


def write_card(
    folder: Path, method: str, data: Provenance, valid: Mapping[str, float], calibrated: bool = False
) -> None:
    manifest = read_manifest(folder)
    outputs = MEANINGS | {HATE: data.hate_means}
    tasks = manifest.tasks
    sections = {
        "Outputs": "".join(
            f"- `{name}`, flagged from {each.threshold}: {outputs.get(name, 'as labelled')}.\n"
            for name, each in manifest.outputs.items()
            if not tasks
        ),
        "Labels": "".join(f"- `{task}` ({', '.join(c)}): {_TASK_MEANINGS[task]}.\n" for task, c in tasks.items()),
        "Threshold": f"{manifest.outputs[HATE].threshold}, on the probability of any class but the first.\n"
        if tasks
        else "",
        "Data and licences": "".join(f"- `{name}`: {credit}\n" for name, credit in data.credits.items()),
        "Metrics on `valid`": "".join(f"- {name}: {value:.3f}\n" for name, value in valid.items())
        + "\nChoices were made on `valid`, so these are optimistic. The project's `metrics/` has held-out ones.\n",
        "Known limits": _LIMITS.format(scores=_CALIBRATED if calibrated else "Scores are not calibrated."),
    }
    opening = ["# A Korean hate-speech classifier made with ohae\n", *([f"**{data.note}**\n"] if data.note else [])]
    body = [f"## {title}\n\n{text}" for title, text in sections.items() if text]
    write_text(folder / CARD, "\n".join([*opening, f"{method}\n", *body]))


def read_card(folder: Path) -> str:
    """Empty if the model has none."""
    path = folder / CARD
    try:
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except UnicodeError:
        raise OhaeError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def add_section(folder: Path, title: str, text: str, card: str | None = None) -> None:
    """End the folder's card, or else `card`, with this section, in place of any that has its title."""
    rest = re.sub(rf"(?ms)^## {re.escape(title)}\n.*?(?=^## |\Z)", "", read_card(folder) if card is None else card)
    write_text(folder / CARD, f"{rest.rstrip()}\n\n## {title}\n\n{text}".lstrip())
