"""The labelled comments: their labels, and the split into train, valid, dev and test."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import Field

from ohae.corpora.draws import draw
from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, BeepTask, class_indices
from ohae.errors import OhaeError
from ohae.models.heads import output_classes
from ohae.outputs import HATE, TOXIC, with_implied
from ohae.settings import Seed, Settings
from ohae.text.normalise import fingerprint

log = logging.getLogger(__name__)

LabelMapping = Literal["targeted", "toxic"]
_MEANINGS = {
    "targeted": "hostility aimed at a group, explicit or not; an insult aimed at no group is not hate",
    "toxic": "any offensive or hateful comment, aimed at a group or not",
}


class CommentSettings(Settings):
    mapping: LabelMapping
    own_mapping: LabelMapping | None
    """What hate means in the user's own binary labels."""
    select_on: Literal["valid", "dev"]
    valid_share: float = Field(gt=0, lt=0.5)
    dev_share: float = Field(gt=0, lt=0.5)
    """Of the rows that come without a split."""
    seed: Seed


@dataclass(frozen=True)
class Comments:
    splits: dict[str, list[Record]]
    hate_means: str
    duplicates: dict[str, int]

    def class_counts(self) -> dict[str, dict[str, dict[str, int]]]:
        """By task, split and class."""
        heads = {"binary": (HATE, output_classes(HATE))} | {task: (task, each) for task, each in CLASSES.items()}
        return {
            key: {
                split: {name: int((found == index).sum()) for index, name in enumerate(classes)}
                for split in ("train", "valid", "dev")
                for found in [class_indices(self.splits[split], head, classes)]
            }
            for key, (head, classes) in heads.items()
            if key not in CLASSES or any(record.tag(key) for record in self.splits["train"])
        }


def has_every_task(record: Record) -> bool:
    return record.tags.get("split") == "test" or all(task in record.tags for task in get_args(BeepTask))


def with_output_labels(record: Record, mapping: LabelMapping) -> Record:
    """The outputs that follow from BEEP!'s classes. A row's own `hate` label wins over them."""
    if "hate" not in record.tags or HATE in record.labels:
        return record
    toxic = record.tags["hate"] != "none"
    hate = toxic and (mapping == "toxic" or record.tags["bias"] != "none")
    implied = with_implied({HATE: hate, TOXIC: toxic, "gender": hate and record.tags["bias"] == "gender"})
    return record.labelled(**implied | record.labels)


def split_comments(records: Sequence[Record], settings: CommentSettings, reported: Iterable[Record] = ()) -> Comments:
    """A published corpus keeps its own split. Other rows are deduplicated, then split by their document's hash.

    Training loses the texts that are in `valid`, in `dev` or among the other corpora's `reported` rows.
    """
    labelled = [with_output_labels(record, settings.mapping) for record in records]
    published = [record for record in labelled if "split" in record.tags]
    own, duplicates = _deduplicated([record for record in labelled if "split" not in record.tags], published)
    splits = {name: [r for r in published if r.tags["split"] == name] for name in ("train", "valid", "dev", "test")}
    splits["train"], splits["valid"] = _stratified(splits["train"], settings)
    for record in own:
        place = draw(settings.seed, record.document) - settings.dev_share
        splits["dev" if place < 0 else "valid" if place < settings.valid_share else "train"].append(record)
    if settings.select_on == "dev":
        splits |= {"train": splits["train"] + splits["valid"], "valid": splits["dev"]}
    held_out = {fingerprint(record.text) for record in (*splits["valid"], *splits["dev"], *reported)}
    unseen = [record for record in splits["train"] if fingerprint(record.text) not in held_out]
    duplicates["held_out_elsewhere"] = len(splits["train"]) - len(unseen)
    splits["train"] = unseen
    mapped = any(HATE not in record.labels for record in records)
    meaning = _MEANINGS.get(settings.mapping if mapped else settings.own_mapping or "")
    comments = Comments(splits, meaning or "what the training data's own labels call hate", duplicates)
    _require_every_class(comments)
    return comments


def _stratified(train: list[Record], settings: CommentSettings) -> tuple[list[Record], list[Record]]:
    strata = defaultdict(list)
    for record in train:
        strata[record.tags["bias"], record.tags["hate"]].append(record.id)
    chosen = set()
    for ids in strata.values():
        chosen.update(sorted(ids, key=lambda id_: draw(settings.seed, id_))[: round(len(ids) * settings.valid_share)])
    return [r for r in train if r.id not in chosen], [r for r in train if r.id in chosen]


def _deduplicated(own: list[Record], published: list[Record]) -> tuple[list[Record], dict[str, int]]:
    """Copies that disagree keep their commonest label, or the first one's on a tie."""
    taken = {fingerprint(record.text) for record in published}
    copies = defaultdict(list)
    for record in own:
        copies[fingerprint(record.text)].append(record)
    kept, conflicts = [], 0
    for key, group in copies.items():
        if key not in taken:
            votes = Counter(record.labels[HATE] for record in group)
            conflicts += len(votes) > 1
            kept.append(max(group, key=lambda record: votes[record.labels[HATE]]))
    if len(kept) < len(own):
        log.warning("Left out %d duplicate rows; %d texts had copies that disagree.", len(own) - len(kept), conflicts)
    return kept, {"left_out": len(own) - len(kept), "conflicting_texts": conflicts}


def _require_every_class(comments: Comments) -> None:
    sources = ", ".join(sorted({record.source for rows in comments.splits.values() for record in rows}))
    for task, by_split in comments.class_counts().items():
        for split, counts in by_split.items():
            if missing := [name for name, count in counts.items() if not count]:
                raise OhaeError(
                    f"the {split} split of {sources} has no row whose {task} label is {missing[0]}: "
                    "add rows or groups, or change prepare.valid_share and prepare.dev_share"
                )
