"""Clean a domain's documents and split them into sentences."""

from itertools import chain
from pathlib import Path

from tqdm import tqdm

from common import params, run
from ohae.bulk import batched, map_batches
from ohae.corpora.records import stream_records, write_records
from ohae.sampling.documents import DomainSettings, capped_documents, sentences_of

_TEXTS_PER_BATCH = 256


def main(domain: str) -> None:
    corpus = Path(f"data/corpus/{domain}.jsonl")
    kept = capped_documents(stream_records(corpus), params(f"domains.{domain}", DomainSettings).max_documents)
    records = (record for record in stream_records(corpus) if (record.source, record.document) in kept)
    progress = tqdm(records, desc=domain, unit=" texts", mininterval=1)
    split = map_batches(sentences_of, batched(progress, _TEXTS_PER_BATCH))
    write_records(Path(f"data/sentences/{domain}.jsonl"), chain.from_iterable(split))


if __name__ == "__main__":
    run(main)
