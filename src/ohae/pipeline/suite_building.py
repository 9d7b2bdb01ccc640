"""Collecting every set of one side, `valid` or `test`, in one folder."""

from collections import defaultdict
from collections.abc import Sequence

from ohae.corpora.cases import behaviour_cases, contrast_pairs, friendly_padding
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, read_records, stream_records
from ohae.corpora.sets.restyled import RestyledSettings, restyled_positives
from ohae.pipeline import layout


def suite_sets(part: str, domains: Sequence[str], restyled: RestyledSettings) -> dict[str, list[Record]]:
    reference = "valid" if part == "valid" else "dev"
    sets: dict[str, list[Record]] = defaultdict(list)
    sets[reference] = read_records(layout.comments(reference))
    for record in stream_records(layout.supplementary(part)):
        sets[record.source].append(record)
    paths = [*layout.harmless_sets(part).glob("*.jsonl"), *(layout.CHALLENGE.glob("*.jsonl") if part == "test" else ())]
    sets |= {path.stem: read_records(path) for path in paths}

    sentences = (record for domain in domains for record in stream_records(layout.domain(part, domain)))
    matcher = KeywordLists.load(layout.KEYWORDS).matcher()
    sets["restyled"] = restyled_positives(sets[reference], sentences, friendly_padding(part), matcher, restyled)
    return sets | {"behaviours": behaviour_cases(part), "contrast": contrast_pairs(part)}
