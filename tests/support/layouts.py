"""Model-written pages in each site's layout, and whole sites made of them."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from support.site import LoopbackSite

SECTION = "102/257"
_PER_PAGE = 2

HIDDEN_PETITION = """<!DOCTYPE html>
<html lang="ko">
<head><meta charset="utf-8"><title>청원</title></head>
<body><div class="notice"><span class="text">요건에 맞지 않아 비공개된 청원입니다.</span></div></body>
</html>
"""


def _body(text: str) -> str:
    return "<br><br>\n".join(escape(paragraph) for paragraph in text.split("\n"))


def old_article(text: str, title: str = "마을 소식", charset: str = "utf-8") -> str:
    return f"""<!DOCTYPE html>
<html lang="ko">
<head><meta charset="{charset}"><title>{title}</title></head>
<body>
<h3 id="articleTitle">{title}</h3>
<span class="t11">2020.03.02. 오전 9:30</span>
<div id="articleBodyContents">
<!-- 본문 -->
<script>var player = "영상";</script>
<span class="end_photo_org"><img alt=""><em class="img_desc">행사장의 모습.</em></span>
{_body(text)}
</div>
</body>
</html>
"""


def new_article(text: str, title: str = "마을 소식") -> str:
    return f"""<!DOCTYPE html>
<html lang="ko">
<head><meta charset="utf-8"><title>{title}</title></head>
<body>
<h2 class="media_end_head_headline">{title}</h2>
<span class="_ARTICLE_DATE_TIME" data-date-time="2023-03-02 09:30:00">2023.03.02. 오전 9:30</span>
<article id="dic_area">
<strong class="media_end_summary">한 줄 요약</strong>
<table class="nbd_table">
<tr><td><span class="end_photo_org"><img alt=""></span></td></tr>
<tr><td>행사장의 모습.</td></tr>
</table>
{_body(text)}
<span class="byline_s">김하늘 기자</span>
<p class="copyright">누리일보의 기사입니다.</p>
</article>
</body>
</html>
"""


def petition(text: str, title: str = "건의합니다") -> str:
    return f"""<!DOCTYPE html>
<html lang="ko">
<head><meta charset="utf-8"><title>{title}</title></head>
<body>
<h3 class="petitionsView_title">{title}</h3>
<ul class="petitionsView_info_list">
<li><p>카테고리</p>기타</li>
<li><p>청원시작</p>2020-03-02</li>
<li><p>청원마감</p>2020-04-01</li>
</ul>
<div class="View_write">
{_body(text)}
</div>
<div class="View_write">보내 주신 의견에 감사드립니다.</div>
</body>
</html>
"""


def numbered_list(links: Sequence[str]) -> str:
    items = [f'<li><dl><dt><a href="{escape(link)}">제목</a></dt></dl></li>' for link in links]
    lists = f'<ul class="type06_headline">{"".join(items[:1])}</ul><ul class="type06">{"".join(items[1:])}</ul>'
    return f'<div class="list_body">{lists}</div>'


def cursor_list(links: Sequence[str], cursor: str | None = None) -> str:
    items = "".join(f'<li class="sa_item"><a class="sa_text_title" href="{escape(x)}">제목</a></li>' for x in links)
    paging = f'data-has-next="true" data-cursor="{cursor}"' if cursor else 'data-has-next="false"'
    return f'<div class="section_latest_article" {paging}><ul>{items}</ul></div>'


def list_path(day: str, paging: str, page: int = 1, section: str = SECTION) -> str:
    """Where page `page` of a day's list is. The cursor that leads to it is "c<page>"."""
    (group, subsection), date = section.split("/"), day.replace("-", "")
    if paging == "numbered":
        return f"/main/list.nhn?mode=LS2D&mid=shm&sid1={group}&sid2={subsection}&date={date}&page={page}"
    if page == 1:
        return f"/breakingnews/section/{section}?date={date}"
    query = f"sid={group}&sid2={subsection}&pageNo={page}&date={date}&next=c{page}"
    return f"/section/template/SECTION_ARTICLE_LIST_FOR_LATEST?{query}"


def add_naver(
    site: LoopbackSite, days: Mapping[str, Sequence[str]], paging: str = "cursor", section: str = SECTION
) -> dict[str, Any]:
    """Serve each day's ("2020-03-02") texts as articles, and return the entry for `sources.sites`."""
    for day, texts in days.items():
        links = []
        for index, text in enumerate(texts):
            number = f"{day.replace('-', '')}{index:02}"
            if paging == "numbered":
                links.append(site.add(f"/main/read.nhn?oid=001&aid={number}", old_article(text)) + f"&sid={section}")
            else:
                links.append(site.add(f"/mnews/article/001/{number}", new_article(text)) + f"?sid={section}")
        pages = [links[start : start + _PER_PAGE] for start in range(0, len(links), _PER_PAGE)] or [[]]
        for page, listed in enumerate(pages, 1):
            if paging == "numbered":
                html = numbered_list(listed)
                site.add(list_path(day, paging, page + 1, section), html)
            else:
                html = cursor_list(listed, f"c{page + 1}" if page < len(pages) else None)
                if page > 1:
                    html = json.dumps({"renderedComponent": {"SECTION_ARTICLE_LIST_FOR_LATEST": html}})
            site.add(list_path(day, paging, page, section), html)
    where = {"base_url": site.url, "hosts": [], "sections": [section], "paging": paging}
    return {"kind": "naver", "use": "news", "first_day": min(days), "last_day": max(days), **where}


def add_petitions(site: LoopbackSite, texts: Sequence[str]) -> dict[str, Any]:
    """Serve the texts as petitions 1, 2, ..., and return the entry for `sources.sites`."""
    for number, text in enumerate(texts, 1):
        site.add(f"/petitions/{number}", petition(text))
    ids = {"first_id": 1, "last_id": len(texts)}
    return {"kind": "petitions", "use": "petition", "base_url": f"{site.url}/petitions", **ids}
