"""For run.py: download the published corpora that the project lacks, and exit with status 3 if that cannot be done."""

import sys

from ohae.corpora.download import UnreachableError, download
from ohae.corpora.published import pinned_files
from ohae.pipeline import layout, params
from ohae.pipeline.stage import run


def main() -> None:
    try:
        for name, source in params.PUBLISHED.read().items():
            if not layout.published(name).is_file():
                for file in pinned_files(name, source.complete):
                    download(file, layout.DOWNLOADS)
    except UnreachableError as error:
        print(error, file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    run(main)
