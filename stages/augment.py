"""Choose each augmentation set's harmless keyword sentences, and report any shortfall."""

import logging

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import read_records, write_records
from ohae.corpora.sets.augmentation import choose_sentences, hate_excess
from ohae.corpora.uses import AUGMENTATION
from ohae.pipeline import layout, params
from ohae.pipeline.held_out import labelled_elsewhere
from ohae.pipeline.stage import run, save_metrics


def main() -> None:
    settings = params.AUGMENT.read()
    matcher = KeywordLists.load(layout.KEYWORDS).matcher()
    comments, labelled = read_records(layout.comments("train")), labelled_elsewhere()
    offered = read_records(layout.corpus(AUGMENTATION)) + read_records(layout.MINED)
    candidates = [record for record in offered if record not in labelled]
    excess = hate_excess(comments, matcher)
    layout.AUGMENTATION.mkdir(exist_ok=True)
    metrics = {}
    for name, amount in settings.pools.items():
        its_own = (record for record in candidates if record.tags.get("pool", record.source) == name)
        chosen = choose_sentences(its_own, excess, matcher, amount, settings.seed)
        write_records(layout.augmentation(name), chosen)
        leaning = +hate_excess(comments + chosen, matcher)
        metrics[name] = {
            "added": len(chosen),
            "shortfall": amount - len(chosen),
            "still_lean_to_hate": " ".join(leaning),
        }
        if len(chosen) < amount:
            logging.getLogger("ohae").warning("%s has only %d of %d keyword sentences.", name, len(chosen), amount)
    save_metrics(layout.data_metrics("augment.json"), metrics)


if __name__ == "__main__":
    run(main)
