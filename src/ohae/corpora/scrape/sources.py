"""A source's documents, from a live site or from pages saved in a folder."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from ohae.corpora.records import Record, write_records
from ohae.corpora.scrape.client import Client, host_of
from ohae.corpora.scrape.naver_lists import find_articles
from ohae.corpora.scrape.pages import Outcome, PageError, Parser, Skipped
from ohae.corpora.scrape.parsers import custom_parser, parse_article, parse_petition
from ohae.corpora.scrape.reader import PageReader, PageStore
from ohae.corpora.scrape.settings import NaverSite, PetitionSite, SavedPages, ScrapeSettings, Site, UrlSite
from ohae.errors import OhaeError
from ohae.text.normalise import normalise

log = logging.getLogger(__name__)


def scrape_site(site: Site, settings: ScrapeSettings, raw: Path) -> Iterator[tuple[str, Outcome]]:
    """Each document's id and outcome, once. Pages are kept in `raw`, and only those it lacks are requested."""
    addresses = site.urls if isinstance(site, UrlSite) else [site.base_url]
    hosts = [*site.hosts, *(host_of(str(address)) for address in addresses)]
    with closing(Client(settings, hosts, site.ignore_robots_txt)) as client:
        reader = PageReader(client, PageStore(raw), site.encoding)
        targets, parse = _plan(site, reader)
        seen: set[str] = set()
        failures = 0
        for document, url in targets:
            if document in seen:
                continue
            seen.add(document)
            try:
                outcome = reader.read(url, parse)
            except PageError as error:
                failures += 1
                if failures > site.max_failed_pages:
                    raise OhaeError(f"{error} (run again to resume, or raise max_failed_pages to skip it)") from error
                log.warning("skipped %s", error)
                outcome = Skipped.FAILED
            yield document, outcome
        if reader.unsettled:
            log.warning(
                "a temporary redirect left %d of the pages without text; to ask for them again, "
                "run `dvc repro --force --single-item scrape@%s`",
                reader.unsettled,
                raw.name,
            )


def _plan(site: Site, reader: PageReader) -> tuple[Iterable[tuple[str, str]], Parser]:
    """The documents' ids and addresses, and their parser."""
    if isinstance(site, NaverSite):
        return find_articles(site, reader), parse_article
    if isinstance(site, PetitionSite):
        base = str(site.base_url).rstrip("/")
        return ((str(n), f"{base}/{n}") for n in range(site.first_id, site.last_id + 1)), parse_petition
    urls = (str(url).partition("#")[0] for url in site.urls)
    return ((url, url) for url in urls), custom_parser(site.body, site.strip)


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


_PAGES_PER_LOG_LINE = 100


def write_documents(path: Path, source: str, pages: Iterable[tuple[str, Outcome]]) -> dict[str, int]:
    """Write a record for each (document id, article) and return the counts. An error leaves `path` as it was."""
    counts = dict.fromkeys(["pages", "documents", *(reason.value for reason in Skipped)], 0)

    def records() -> Iterator[Record]:
        for document, outcome in pages:
            counts["pages"] += 1
            if isinstance(outcome, Skipped):
                counts[outcome] += 1
            elif not outcome.text:
                counts[Skipped.EMPTY] += 1
            else:
                counts["documents"] += 1
                yield Record(source, document, outcome.text).tagged(**{k: v for k, v in outcome.tags.items() if v})
            if counts["pages"] % _PAGES_PER_LOG_LINE == 0:
                log.info("%s: %s", source, _summary(counts))
        if not counts["documents"]:
            raise OhaeError(f"{source}: no page gave a document ({_summary(counts)})")

    write_records(path, records())
    log.info("%s: finished with %s", source, _summary(counts))
    return counts


def _summary(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items() if count)
