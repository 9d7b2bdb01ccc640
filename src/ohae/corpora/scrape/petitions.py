"""Petitions in the archive of the Blue House's site."""

from ohae.corpora.scrape.markup import line, paragraphs, parse_html, require
from ohae.corpora.scrape.pages import Article, Outcome, Skipped

_BODY = "div.View_write"
_TITLE = "h3.petitionsView_title"
_FACTS = "ul.petitionsView_info_list li"
_NOTICE, _HIDDEN = "span.text", "비공개된 청원"
_LABELS = {"category": "카테고리", "date": "청원시작"}


def parse_petition(html: str) -> Outcome:
    page = parse_html(html)
    if any(_HIDDEN in line(notice) for notice in page.select(_NOTICE)):
        return Skipped.HIDDEN
    tags = {"title": line(page.select_one(_TITLE))}
    for fact in map(line, page.select(_FACTS)):
        tags |= {tag: fact.removeprefix(label).strip() for tag, label in _LABELS.items() if fact.startswith(label)}
    # The first only: later ones hold the government's answer.
    return Article(paragraphs(require(page, _BODY)), tags)
