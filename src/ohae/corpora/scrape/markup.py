"""From HTML elements to plain paragraphs."""

import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from ohae.corpora.scrape.pages import PageError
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
