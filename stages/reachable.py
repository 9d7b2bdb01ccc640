"""For run.py: download the published corpora that the project lacks, and exit with status 3 if that cannot be done."""

import sys
from pathlib import Path

from common import params, run
from ohae.corpora.download import UnreachableError, download
from ohae.corpora.published import PublishedSource, pinned_files
from ohae.settings import Name


def main() -> None:
    try:
        for name, source in params("sources.published", dict[Name, PublishedSource]).items():
            if not Path(f"data/sources/{name}.jsonl").is_file():
                for file in pinned_files(name, source.complete):
                    download(file, Path("data/downloads"))
    except UnreachableError as error:
        print(error, file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    run(main)
