"""Raw pages on disk, a file for each, so that nothing is downloaded twice."""

import gzip
import hashlib
import json
import zlib
from dataclasses import asdict, replace
from pathlib import Path

from ohae.corpora.scrape.pages import RawPage
from ohae.errors import OhaeError
from ohae.files import replacing


class PageStore:
    """Each file is gzip: one line of JSON about the response, then its body as received."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, url: str) -> RawPage | None:
        path = self._path(url)
        if not path.exists():
            return None
        try:
            header, _, body = gzip.decompress(path.read_bytes()).partition(b"\n")
            fields = json.loads(header)
            page = RawPage(**fields, body=body)
        except (OSError, EOFError, TypeError, ValueError, zlib.error) as error:
            raise OhaeError(f"{path} is damaged: delete it to download {url} again") from error
        if "provisional" in fields:
            return page
        # Release 0.1 recorded only the last response, so any redirect before that may have been temporary.
        return replace(page, provisional=page.is_temporary_redirect or page.url != url)

    def put(self, url: str, page: RawPage) -> None:
        header = asdict(page)
        body = header.pop("body")
        with replacing(self._path(url)) as scratch:
            scratch.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + body, mtime=0))

    def _path(self, url: str) -> Path:
        digest = hashlib.sha256(url.encode()).hexdigest()[:32]
        return self._folder / digest[:2] / f"{digest}.gz"
