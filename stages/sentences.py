"""Clean a domain's documents and split them into sentences."""

from pathlib import Path

from tqdm import tqdm

from common import params, run
from ohae.corpora.records import stream_records, write_records
from ohae.sampling.documents import DomainSettings, capped_documents, sentences_of


def main(domain: str) -> None:
    corpus = Path(f"data/corpus/{domain}.jsonl")
    kept = capped_documents(stream_records(corpus), params(f"domains.{domain}", DomainSettings).max_documents)
    records = (record for record in stream_records(corpus) if (record.source, record.document) in kept)
    progress = tqdm(records, desc=domain, unit=" texts", mininterval=1)
    write_records(Path(f"data/sentences/{domain}.jsonl"), sentences_of(progress))


if __name__ == "__main__":
    run(main)
