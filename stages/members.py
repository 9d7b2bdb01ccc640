"""Training an encoder on BEEP!'s own tasks, for the ensemble's members and for the rows compared with them."""

from pathlib import Path

from ohae.corpora.records import read_records
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.training.loop import Trained, train
from ohae.training.processes import Processes
from ohae.training.settings import MemberSettings
from resuming import checkpoints_for


def train_member(settings: MemberSettings, folder: Path) -> Trained | None:
    """Of several processes, only the first saves the model and gets the result."""
    records, valid = (read_records(Path(f"data/comments/tasks/{split}.jsonl")) for split in ("train", "valid"))
    encoder = Path(f"data/encoders/{settings.encoder}")
    with checkpoints_for(folder) as checkpoints:
        trained = train(encoder, settings.tasks, records, valid, settings, settings.seed, checkpoints=checkpoints)
        if not Processes().is_first:
            return None
        trained.model.save(folder)
        method = f"{trained.model.origin}, {'frozen' if settings.frozen else 'tuned'}, with a `{settings.head}` head."
        write_card(folder, method, Provenance(**read_json(Path("data/comments/provenance.json"))), trained.valid)
    return trained
