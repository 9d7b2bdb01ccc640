"""Any other site, described by CSS selectors."""

from functools import partial

import soupsieve

from ohae.corpora.scrape.markup import no_match, paragraphs, parse_html
from ohae.corpora.scrape.pages import Article, Outcome, Parser
from ohae.errors import OhaeError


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
