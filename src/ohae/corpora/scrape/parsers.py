"""From a page's HTML to its article: Naver's news, the Blue House's petitions, and any site by CSS selectors."""

import re
import warnings
from functools import partial

import soupsieve
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from ohae.corpora.scrape.pages import Article, Outcome, PageError, Parser, Skipped
from ohae.errors import OhaeError
from ohae.text.normalise import normalise

_NOT_PROSE = "script, style, noscript, iframe, button, figcaption"
_BLOCKS = frozenset(
    {"article", "blockquote", "br", "dd", "div", "dt", "hr", "li", "p", "pre", "section", "td", "th"}
    | {f"h{level}" for level in range(1, 7)}
)
# Not "\n": in HTML's source that is only a space.
_BREAK = "\u2029"


def parse_html(html: str) -> Tag:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(html, "lxml")


def no_match(selector: str) -> PageError:
    return PageError(f"nothing matches the selector '{selector}'; the layout may have changed")


def require(page: Tag, selector: str) -> Tag:
    element = page.select_one(selector)
    if element is None:
        raise no_match(selector)
    return element


def line(element: Tag | None) -> str:
    return " ".join(normalise(element.get_text()).split()) if element else ""


def paragraphs(body: Tag, strip: tuple[str, ...] = ()) -> str:
    """The text of `body`, a paragraph to a line. Empties the elements that match `strip`."""
    for element in body.select(", ".join([_NOT_PROSE, *strip])):
        element.string = _BREAK
    for block in [element for element in body.find_all() if element.name in _BLOCKS]:
        block.insert(0, _BREAK)
        block.append(_BREAK)
    lines = (" ".join(normalise(piece).split()) for piece in body.get_text().split(_BREAK))
    return "\n".join(filter(None, lines))


def custom_parser(body: str, strip: tuple[str, ...]) -> Parser:
    """A parser that joins every match of `body`, less what matches `strip`."""
    for selector in (body, *strip):
        try:
            soupsieve.compile(selector)
        except (soupsieve.SelectorSyntaxError, NotImplementedError):
            raise OhaeError(f"{selector!r} is not a CSS selector for elements") from None
    return partial(_parse, body=body, strip=strip)


def _parse(html: str, body: str, strip: tuple[str, ...]) -> Outcome:
    page = parse_html(html)
    matches = page.select(body)
    if not matches:
        raise no_match(body)
    # By identity: bs4 compares elements by their content.
    stripped = {id(element) for selector in strip for element in page.select(selector)}
    covered = stripped | set(map(id, matches))
    outermost = [m for m in matches if id(m) not in stripped and covered.isdisjoint(map(id, m.parents))]
    return Article("\n".join(filter(None, (paragraphs(match, strip) for match in outermost))))


_NAVER_BODY = "#dic_area, #articleBodyContents"
_NAVER_TITLE = "h2.media_end_head_headline, #articleTitle"
_NAVER_DATE = "span._ARTICLE_DATE_TIME, .t11"
_DELETION_NOTICE = ".error_msg"
_NAVER_STRIP = (
    # Some papers put a photo in one cell of a table and its caption in the next.
    "table.nbd_table:has(.end_photo_org)",
    ".end_photo_org",
    "em.img_desc",
    ".media_end_summary",
    ".byline_s",
    ".copyright",
)
_DAY = re.compile(r"\d{4}[.-]\d\d[.-]\d\d")


def parse_article(html: str) -> Outcome:
    """Naver's, in the layouts before and since 2022."""
    page = parse_html(html)
    body = page.select_one(_NAVER_BODY)
    if body is None:
        if page.select_one(_DELETION_NOTICE):
            return Skipped.DELETED
        raise no_match(_NAVER_BODY)
    stamp = page.select_one(_NAVER_DATE)
    day = _DAY.search(str(stamp.get("data-date-time") or line(stamp))) if stamp else None
    tags = {"title": line(page.select_one(_NAVER_TITLE)), "date": day[0].replace(".", "-") if day else ""}
    return Article(paragraphs(body, _NAVER_STRIP), tags)


_PETITION_BODY = "div.View_write"
_PETITION_TITLE = "h3.petitionsView_title"
_PETITION_FACTS = "ul.petitionsView_info_list li"
_NOTICE, _HIDDEN = "span.text", "비공개된 청원"
_LABELS = {"category": "카테고리", "date": "청원시작"}


def parse_petition(html: str) -> Outcome:
    page = parse_html(html)
    if any(_HIDDEN in line(notice) for notice in page.select(_NOTICE)):
        return Skipped.HIDDEN
    tags = {"title": line(page.select_one(_PETITION_TITLE))}
    for fact in map(line, page.select(_PETITION_FACTS)):
        tags |= {tag: fact.removeprefix(label).strip() for tag, label in _LABELS.items() if fact.startswith(label)}
    # The first only: later ones hold the government's answer.
    return Article(paragraphs(require(page, _PETITION_BODY)), tags)
