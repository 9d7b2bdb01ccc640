"""What each moderation client holds back with its default settings, on KOTE's test comments and our labels for them."""

import csv
import hashlib
import unicodedata
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import ohae
from benchmarks.harness import Result
from ohae.corpora.download import PinnedFile, download
from ohae.outputs import TOXIC, labels_from
from ohae.serve.mapping import OutputMapping, score_of
from ohae.serve.moderations import is_flagged

_KOTE_TEST = PinnedFile(
    "searle-j/KOTE",
    "cafd2c3f54a6f4b25ac74eaa02a2e76c3ef8c977",
    "test.tsv",
    "8d8e11c5adf374f552cfbe6f2d7b9967e7335cc86c205beeefb6fd8c6ed9deb0",
)
_LABELS = files("ohae.corpora") / "labels" / "kote_test.tsv"
# The attributes that each asks for, and the score past which it acts.
_PERSPECTIVE = {
    "coral": (["TOXICITY"], 0.8),
    "comentario": ("TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT".split(), 0.5),
    "discourse": (["TOXICITY"], 0.9),
}


def benchmark() -> Result:
    with TemporaryDirectory() as cache, _LABELS.open(encoding="utf-8") as file:
        labels = {row["id"]: row["label"] for row in csv.DictReader(file, delimiter="\t")}
        lines = download(_KOTE_TEST, Path(cache)).read_text(encoding="utf-8").splitlines()
    texts = {_id_of(row[1]): row[1] for row in csv.reader(lines, delimiter="\t")}
    model = ohae.load()
    toxic = model.predict(texts[id] for id, label in labels.items() if labels_from(label).get(TOXIC))
    harmless = model.predict(texts[id] for id, label in labels.items() if label[0] <= "2" and not label[2:])
    answering = OutputMapping.of(model.thresholds).attributes

    def rates(acts: Callable[[ohae.Prediction], bool]) -> dict[str, float]:
        recall, false_alarms = (sum(map(acts, rows)) / len(rows) for rows in (toxic, harmless))
        return {"recall": recall, "false_alarms": false_alarms}

    def past(attributes: list[str], threshold: float) -> Callable[[ohae.Prediction], bool]:
        # One attribute that is refused makes the whole request an error, and these clients then publish.
        is_answered = answering.keys() >= set(attributes)
        return lambda row: is_answered and any(score_of(row, answering[name]) > threshold for name in attributes)

    clients = {name: rates(past(*asked)) for name, asked in _PERSPECTIVE.items()} | {"openai": rates(is_flagged)}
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


def _id_of(text: str) -> str:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
    return hashlib.sha256(letters.encode()).hexdigest()[:16]
