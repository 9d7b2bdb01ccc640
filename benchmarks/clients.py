"""What each moderation client holds back with its default settings, on KOTE's test comments and our labels for them."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import ohae
from benchmarks.harness import Result
from ohae.corpora.labels import with_grades
from ohae.corpora.published import fetch
from ohae.corpora.sets.traffic import is_harmless
from ohae.files import write_text
from ohae.outputs import TOXIC
from ohae.serve.mapping import OutputMapping, score_of
from ohae.serve.moderations import is_flagged

_GUIDE = Path(__file__).parents[1] / "docs/how-to/serving.md"
# The attributes that each asks for, and the score past which it acts.
_PERSPECTIVE = {
    "coral": (["TOXICITY"], 0.8),
    "comentario": ("TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT".split(), 0.5),
    "discourse": (["TOXICITY"], 0.9),
}


def benchmark() -> Result:
    with TemporaryDirectory() as cache:
        records = with_grades(
            {each.text: each for each in fetch("kote", Path(cache)) if each.tags["split"] == "test"}.values()
        )
    model = ohae.load()
    toxic = model.predict(each.text for each in records if each.labels.get(TOXIC))
    harmless = model.predict(each.text for each in records if is_harmless(each))
    answering = OutputMapping.of(model.thresholds).attributes

    def rates(acts: Callable[[ohae.Prediction], bool]) -> dict[str, float]:
        recall, false_alarms = (sum(map(acts, rows)) / len(rows) for rows in (toxic, harmless))
        return {"recall": recall, "false_alarms": false_alarms}

    def past(attributes: list[str], threshold: float) -> Callable[[ohae.Prediction], bool]:
        # One attribute that is refused makes the whole request an error, and these clients then publish.
        is_answered = answering.keys() >= set(attributes)
        return lambda row: is_answered and any(score_of(row, answering[name]) > threshold for name in attributes)

    clients = {name: rates(past(*asked)) for name, asked in _PERSPECTIVE.items()} | {"openai": rates(is_flagged)}
    _fill_in_guide(clients)
    worst, own = min(each["recall"] for each in clients.values()), rates(lambda row: bool(row.flags))["recall"]
    return {
        "ratio": worst / own,
        "ours": worst,
        "peer": own,
        "unit": "recall of the client that catches least",
        "peer_is": "no peer, but ohae's own flags",
        "toxic_comments": len(toxic),
        "harmless_comments": len(harmless),
        **clients,
    }


def _fill_in_guide(clients: Mapping[str, Mapping[str, float]]) -> None:
    """The last two cells of the row that starts with each client's name."""
    guide = _GUIDE.read_text(encoding="utf-8")
    for name, rates in clients.items():
        cells = f"| {rates['recall']:.0%} | {rates['false_alarms']:.1%} |"
        guide = re.sub(rf"(?im)^(\| {name}.*)\|[^|\n]*\|[^|\n]*\|$", rf"\1{cells}", guide)
    write_text(_GUIDE, guide)
