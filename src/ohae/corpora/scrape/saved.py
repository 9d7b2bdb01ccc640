"""Reading pages that were saved in a folder."""

from collections.abc import Iterator
from pathlib import Path

from ohae.corpora.scrape.custom import custom_parser
from ohae.corpora.scrape.naver import parse_article
from ohae.corpora.scrape.pages import Outcome, PageError, Parser
from ohae.corpora.scrape.petitions import parse_petition
from ohae.corpora.scrape.settings import SavedPages
from ohae.errors import OhaeError
from ohae.text.normalise import normalise


def read_saved_pages(saved: SavedPages) -> Iterator[tuple[str, Outcome]]:
    """Each page's id, which is its path within the folder, and its outcome."""
    parse = _parser(saved)
    # Normalised, since macOS can decompose the Hangul in a file's name.
    pages = {normalise(path.relative_to(saved.path).as_posix()): path for path in _page_files(saved.path)}
    if not pages:
        raise OhaeError(f"{saved.path} is not a folder with .html or .htm files")
    for document, path in sorted(pages.items()):
        try:
            outcome = parse(path.read_text(encoding=saved.encoding))
        except UnicodeError:
            raise OhaeError(f"{path} is not {saved.encoding}: set encoding (cp949 reads EUC-KR)") from None
        except (PageError, OSError) as error:
            raise OhaeError(f"{path}: {error}") from error
        yield document, outcome


def _parser(saved: SavedPages) -> Parser:
    if saved.body:
        return custom_parser(saved.body, saved.strip)
    return parse_article if saved.kind == "naver" else parse_petition


def _page_files(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        # A browser saves a page's frames and advertisements in "<title>_files".
        incidental = any(p.startswith(".") or p.endswith("_files") for p in path.relative_to(folder).parts)
        if path.suffix.lower() in (".html", ".htm") and path.is_file() and not incidental:
            yield path
