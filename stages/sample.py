"""Draw the sets of harmless keyword sentences, and collect every set on which models are scored, for both sides."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from ohae.corpora.cases import behaviour_cases, contrast_pairs, friendly_padding
from ohae.corpora.draws import draw
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, read_records, stream_records, write_records
from ohae.corpora.review.verdicts import read_verdicts
from ohae.corpora.sets.harmless import POSTS, UNSEEN_KEYWORDS, draw_posts, draw_set, draw_unseen_set
from ohae.corpora.sets.restyled import restyled_positives
from ohae.corpora.sets.traffic import LENGTHS, TRAFFIC, traffic_set
from ohae.evaluation.suite import KMHAS
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics

log = logging.getLogger("ohae")


def main() -> None:
    keywords, settings = KeywordLists.load(layout.KEYWORDS), params.EVALUATE.read()
    save_metrics(layout.data_metrics("sets.json"), {part: draw_harmless(part, keywords) for part in ("valid", "test")})
    for part in ("valid", "test"):
        for name, records in suite_sets(part, keywords).items():
            write_records(layout.suite(part) / f"{name}.jsonl", records)
            if name == TRAFFIC or (part, name) == ("test", KMHAS):
                amount = settings.traffic.draw if name == TRAFFIC else settings.kmhas_draw
                write_records(layout.draws(part) / f"{name}.jsonl", drawn_by_kind(records, amount))


def drawn_by_kind(records: list[Record], amount: int | None) -> Iterator[Record]:
    """So many of each kind, in their own order. Fewer stand for the joined texts, which are long."""
    by_kind = defaultdict(list)
    for record in sorted(records, key=lambda record: draw(record.id)):
        by_kind[record.tags.get("kind", "")].append(record.id)
    kept = {key for kind, ids in by_kind.items() for key in ids[: amount and amount // (4 if kind in LENGTHS else 1)]}
    return (record for record in records if record.id in kept)


def draw_harmless(part: str, keywords: KeywordLists) -> dict[str, object]:
    """One set for each domain, one of comments and reviews, and one on the unseen keywords. Returns their counts."""
    settings, verdicts = params.HARMLESS_SETS.read(), read_verdicts(layout.VERDICTS)
    paths = {domain: layout.domain(part, domain) for domain in params.DOMAINS.names()}
    sets = {d: draw_set(d, stream_records(p), keywords.matcher(), verdicts, settings) for d, p in paths.items()}
    rows = chain(stream_records(layout.traffic(part)), stream_records(layout.supplementary(part)))
    if part == "test" and (posts := draw_posts(rows, keywords.matcher(), verdicts, settings)).records:
        sets[POSTS] = posts
    if keywords.unseen:
        sets[UNSEEN_KEYWORDS] = draw_unseen_set(sentences(part), keywords, verdicts, settings)
    for name, drawn in sets.items():
        write_records(layout.harmless_set(part, name), drawn.records)
        if not drawn.records:
            log.warning("%s has no %s sentence with a keyword, and is left out of those results.", name, part)
        elif unreviewed := drawn.counts()["unreviewed"]:
            log.warning("%s has %d unreviewed %s sentences: see `ohae review`.", name, unreviewed, part)
    return {name: drawn.counts() for name, drawn in sets.items()}


def suite_sets(part: str, keywords: KeywordLists) -> dict[str, list[Record]]:
    reference = "valid" if part == "valid" else "dev"
    sets: dict[str, list[Record]] = defaultdict(list)
    sets[reference] = read_records(layout.comments(reference))
    for record in stream_records(layout.supplementary(part)):
        sets[record.source].append(record)
    paths = [*layout.harmless_sets(part).glob("*.jsonl"), *(layout.CHALLENGE.glob("*.jsonl") if part == "test" else ())]
    sets |= {path.stem: read_records(path) for path in paths}
    sets["restyled"] = restyled_positives(
        sets[reference], sentences(part), friendly_padding(part), keywords.matcher(), params.RESTYLED.read()
    )
    offered = defaultdict(list)
    for record in chain(stream_records(layout.traffic(part)), sentences(part)):
        offered[record.tags.get("domain", record.source)].append(record)
    sets[TRAFFIC] = traffic_set(offered, part, params.EVALUATE.read().traffic)
    return sets | {"behaviours": behaviour_cases(part), "contrast": contrast_pairs(part)}


def sentences(part: str) -> Iterator[Record]:
    return (r.tagged(domain=d) for d in params.DOMAINS.names() for r in stream_records(layout.domain(part, d)))


if __name__ == "__main__":
    run(main)
