"""Draw the SOC contexts of every keyword occurrence that training may meet."""

from pathlib import Path

from common import params, run
from ohae.corpora.records import read_records, write_records
from ohae.explain.contexts import Context, DrawSettings
from ohae.explain.sampler import ContextSampler
from ohae.sampling.keyword_lists import KeywordLists


def main() -> None:
    settings = params("contexts", DrawSettings)
    sampler = ContextSampler.load(Path("data/sampler"))
    matcher = KeywordLists.load(Path("data/keywords.json")).matcher()
    pools = {f"augment/{pool}": f"augment/{pool}" for pool in params("augment.pools", dict[str, int])}
    for name, source in ({"train": "comments/train"} | pools).items():
        found = [(record, matcher.find(record.text)) for record in read_records(Path(f"data/{source}.jsonl"))]
        drawn = iter(
            sampler.draw([Context(r.text, *match.span) for r, matches in found for match in matches], settings)
        )
        tagged = (
            record.tagged(occurrences=[{"keyword": match.keyword, "contexts": next(drawn)} for match in matches])
            for record, matches in found
        )
        write_records(Path(f"data/contexts/{name}.jsonl"), tagged)


if __name__ == "__main__":
    run(main)
