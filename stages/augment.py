"""Choose each pool's harmless keyword sentences, and report any shortfall."""

import logging
from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records, write_records
from ohae.sampling.augmentation import AugmentSettings, choose_sentences, hate_excess
from ohae.sampling.keyword_lists import KeywordLists
from ohae.sampling.parts import Seen


def main() -> None:
    settings = params("augment", AugmentSettings)
    matcher = KeywordLists.load(Path("data/keywords.json")).matcher()
    comments = {split: read_records(Path(f"data/comments/{split}.jsonl")) for split in ("train", "valid", "dev")}
    labelled = Seen(record for records in comments.values() for record in records)
    offered = read_records(Path("data/corpus/augmentation.jsonl")) + read_records(Path("data/mined.jsonl"))
    candidates = [record for record in offered if record not in labelled]
    excess = hate_excess(comments["train"], matcher)
    Path("data/augment").mkdir(exist_ok=True)
    metrics = {}
    for name, amount in settings.pools.items():
        pool = (record for record in candidates if record.tags.get("pool", record.source) == name)
        chosen = choose_sentences(pool, excess, matcher, amount, settings.seed)
        write_records(Path(f"data/augment/{name}.jsonl"), chosen)
        leaning = +hate_excess(comments["train"] + chosen, matcher)
        metrics[name] = {
            "added": len(chosen),
            "shortfall": amount - len(chosen),
            "still_lean_to_hate": " ".join(leaning),
        }
        if len(chosen) < amount:
            logging.getLogger("ohae").warning("%s has only %d of %d keyword sentences.", name, len(chosen), amount)
    save_metrics("metrics/data/augment.json", metrics)


if __name__ == "__main__":
    run(main)
