"""Clean a domain's documents and split them into sentences."""

from tqdm import tqdm

from ohae.corpora.records import stream_records, write_records
from ohae.corpora.splits.sentences import capped_documents, sentences_of
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main(domain: str) -> None:
    corpus = layout.corpus(domain)
    kept = capped_documents(stream_records(corpus), params.DOMAINS.entry(domain).max_documents)
    records = (record for record in stream_records(corpus) if (record.source, record.document) in kept)
    progress = tqdm(records, desc=domain, unit=" texts", mininterval=1)
    write_records(layout.sentences(domain), sentences_of(progress))


if __name__ == "__main__":
    run(main)
