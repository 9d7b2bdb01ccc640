"""Where `ohae audit` writes its page and its JSON, checked before the work begins."""

import tempfile
from pathlib import Path

from ohae.auditing.result import is_audit_json
from ohae.errors import OhaeError


def checked_json_path(page: Path, data: Path | None) -> Path:
    """The JSON's path beside `page`, if both can be written and neither would replace a file of another kind."""
    if page.suffix.lower() != ".html":
        raise OhaeError(f"--output {page}: the page's name ends in .html")
    beside = page.with_suffix(".json")
    if data and data.resolve() in (page.resolve(), beside.resolve()):
        raise OhaeError(f"the audit would overwrite {data}: choose another --output")
    try:
        for path in (page, beside):
            if path.exists() and not path.is_file():
                raise OhaeError(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}")
        # The user never named the JSON's path, so only an earlier audit there may be replaced.
        if beside.exists() and not is_audit_json(beside):
            raise OhaeError(f"the audit would overwrite {beside}, which is not an audit: choose another --output")
        tempfile.TemporaryFile(dir=next(folder for folder in page.absolute().parents if folder.exists())).close()
    except OSError as error:
        raise OhaeError(f"cannot write {page}: {error.strerror}") from None
    return beside
