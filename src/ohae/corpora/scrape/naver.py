"""Naver news articles, in the layouts before and since 2022."""

import re

from ohae.corpora.scrape.markup import line, no_match, paragraphs, parse_html
from ohae.corpora.scrape.pages import Article, Outcome, Skipped

_BODY = "#dic_area, #articleBodyContents"
_TITLE = "h2.media_end_head_headline, #articleTitle"
_DATE = "span._ARTICLE_DATE_TIME, .t11"
_DELETION_NOTICE = ".error_msg"
_STRIP = (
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
    page = parse_html(html)
    body = page.select_one(_BODY)
    if body is None:
        if page.select_one(_DELETION_NOTICE):
            return Skipped.DELETED
        raise no_match(_BODY)
    stamp = page.select_one(_DATE)
    day = _DAY.search(str(stamp.get("data-date-time") or line(stamp))) if stamp else None
    tags = {"title": line(page.select_one(_TITLE)), "date": day[0].replace(".", "-") if day else ""}
    return Article(paragraphs(body, _STRIP), tags)
