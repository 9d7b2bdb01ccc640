"""Split each domain into pool, valid and test, and drop from the held-out sets what training may see."""

from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records, stream_records, write_records
from ohae.corpora.uses import AUGMENTATION, CHALLENGE, LABELLED, SENTIMENT, UNLABELLED
from ohae.sampling.comments import CommentSettings, with_binary_label
from ohae.sampling.parts import PartSettings, Splitter


def main() -> None:
    domains = sorted(params("domains", dict[str, object]))
    corpora = [Path(f"data/corpus/{use}.jsonl") for use in (LABELLED, AUGMENTATION, SENTIMENT, UNLABELLED)]
    splitter = Splitter(params("split", PartSettings), (record for path in corpora for record in stream_records(path)))
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for part in ("pool", "valid", "test"):
        for domain in domains:
            read, tally = partial(stream_records, Path(f"data/sentences/{domain}.jsonl")), counts[domain][part]
            kept = splitter.pool(read(), tally) if part == "pool" else splitter.held_out(part, read, tally)
            write_records(Path(f"data/domains/{part}/{domain}.jsonl"), kept)
        if part != "test":
            splitter.seen.add(
                r for domain in domains for r in stream_records(Path(f"data/domains/{part}/{domain}.jsonl"))
            )

    mapping = params("prepare", CommentSettings).mapping
    challenges = [with_binary_label(record, mapping) for record in read_records(Path(f"data/corpus/{CHALLENGE}.jsonl"))]
    Path("data/challenge").mkdir(exist_ok=True)
    for name in sorted({record.source for record in challenges}):
        rows = (record for record in challenges if record.source == name)
        write_records(Path(f"data/challenge/{name}.jsonl"), splitter.unseen(rows, counts[name]["test"]))
    save_metrics("metrics/data/split.json", counts)


if __name__ == "__main__":
    run(main)
