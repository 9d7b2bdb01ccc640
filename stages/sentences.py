"""Clean each domain's documents and split them into sentences. The domains share a stage, since kss is slow to load."""

from tqdm import tqdm

from ohae.corpora.records import stream_records, write_records
from ohae.corpora.splits.sentences import capped_documents, sentences_of
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    for domain, settings in params.DOMAINS.read().items():
        corpus = layout.documents(domain)
        kept = capped_documents(stream_records(corpus), settings.max_documents)
        records = (record for record in stream_records(corpus) if (record.source, record.document) in kept)
        progress = tqdm(records, desc=domain, unit=" texts", mininterval=1)
        write_records(layout.sentences(domain), sentences_of(progress))


if __name__ == "__main__":
    run(main)
