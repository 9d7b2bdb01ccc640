"""A count of the rows done so far, for a person at a terminal or in a notebook."""

import sys
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Batch = TypeVar("Batch", bound=Sized)


def counting_rows(batches: Iterable[Batch], wanted: bool = True) -> Iterator[Batch]:
    """The same batches. Short work shows nothing."""
    if not (wanted and sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
        yield from batches
        return
    from tqdm import tqdm

    with tqdm(unit=" rows", delay=0.5) as bar:
        for batch in batches:
            yield batch
            bar.update(len(batch))
