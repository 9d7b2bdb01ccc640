"""Split each domain into pool, valid and test, and drop from the held-out sets what training may see."""

from ohae.corpora.records import read_records, stream_records, write_records
from ohae.corpora.splits.comments import with_output_labels
from ohae.corpora.splits.domains import TRAINING_USES, Splitter
from ohae.corpora.uses import CHALLENGE
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run, save_metrics


def main() -> None:
    sentences = {domain: layout.sentences(domain) for domain in params.DOMAINS.names()}
    corpora = [layout.corpus(use) for use in TRAINING_USES]
    splitter = Splitter(params.SPLIT.read(), (record for path in corpora for record in stream_records(path)))
    counts = splitter.write_parts(sentences, layout.DOMAINS)

    mapping = params.PREPARE.read().mapping
    challenges = [with_output_labels(record, mapping) for record in read_records(layout.corpus(CHALLENGE))]
    layout.CHALLENGE.mkdir(exist_ok=True)
    for name in sorted({record.source for record in challenges}):
        rows = (record for record in challenges if record.source == name)
        write_records(layout.CHALLENGE / f"{name}.jsonl", splitter.unseen(rows, counts[name]["test"]))
    save_metrics(layout.data_metrics("split.json"), counts)


if __name__ == "__main__":
    run(main)
