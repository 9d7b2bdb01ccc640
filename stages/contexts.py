"""Draw the SOC contexts of every keyword occurrence that training may meet."""

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import read_records, write_records
from ohae.explain.contexts import Context
from ohae.explain.sampler import ContextSampler
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    settings = params.CONTEXTS.read()
    sampler = ContextSampler.load(layout.SAMPLER)
    matcher = KeywordLists.load(layout.KEYWORDS).matcher()
    added = {layout.augmentation(name): layout.augmentation_contexts(name) for name in params.AUGMENT.read().pools}
    for source, target in ({layout.comments("train"): layout.TRAINING_CONTEXTS} | added).items():
        found = [(record, matcher.find(record.text)) for record in read_records(source)]
        drawn = iter(
            sampler.draw([Context(r.text, *match.span) for r, matches in found for match in matches], settings)
        )
        tagged = (
            record.tagged(occurrences=[{"keyword": match.keyword, "contexts": next(drawn)} for match in matches])
            for record, matches in found
        )
        write_records(target, tagged)


if __name__ == "__main__":
    run(main)
