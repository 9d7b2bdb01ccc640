"""Split each domain into pool, valid and test, and drop from the held-out sets what training may see."""

from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records, stream_records, write_records
from ohae.corpora.uses import CHALLENGE
from ohae.sampling.comments import CommentSettings, with_binary_label
from ohae.sampling.parts import TRAINING_USES, PartSettings, Splitter


def main() -> None:
    sentences = {domain: Path(f"data/sentences/{domain}.jsonl") for domain in params("domains", dict[str, object])}
    corpora = [Path(f"data/corpus/{use}.jsonl") for use in TRAINING_USES]
    splitter = Splitter(params("split", PartSettings), (record for path in corpora for record in stream_records(path)))
    counts = splitter.write_parts(sentences, Path("data/domains"))

    mapping = params("prepare", CommentSettings).mapping
    challenges = [with_binary_label(record, mapping) for record in read_records(Path(f"data/corpus/{CHALLENGE}.jsonl"))]
    Path("data/challenge").mkdir(exist_ok=True)
    for name in sorted({record.source for record in challenges}):
        rows = (record for record in challenges if record.source == name)
        write_records(Path(f"data/challenge/{name}.jsonl"), splitter.unseen(rows, counts[name]["test"]))
    save_metrics("metrics/data/split.json", counts)


if __name__ == "__main__":
    run(main)
