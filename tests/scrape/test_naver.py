from datetime import date, timedelta

import pytest

from ohae.errors import OhaeError
from support.layouts import add_naver, cursor_list, list_path, new_article, numbered_list
from support.site import Reply

DAY, NEXT_DAY = "2020-03-02", "2020-03-03"
TEXTS = [f"{number}번 소식이다.\n둘째 문단이다." for number in range(5)]
either_paging = pytest.mark.parametrize("paging", ["numbered", "cursor"])


@pytest.mark.parametrize(("paging", "published"), [("numbered", "2020-03-02"), ("cursor", "2023-03-02")])
def test_it_pages_to_the_end_and_keeps_only_the_prose(site, scrape, paging, published):
    records, counts = scrape(add_naver(site, {DAY: TEXTS, NEXT_DAY: []}, paging))
    assert [record.text for record in records] == TEXTS
    assert (records[0].source, records[0].document) == ("mine", "001/2020030200")
    assert records[0].tags == {"title": "마을 소식", "date": published}
    assert counts == {"pages": 5, "documents": 5}


@either_paging
def test_an_article_in_two_sections_is_fetched_once(site, scrape, paging):
    add_naver(site, {DAY: TEXTS}, paging, section="102/59b")
    records, _ = scrape(add_naver(site, {DAY: TEXTS}, paging) | {"sections": ["102/257", "102/59b"]})
    assert len(records) == sum("/001/" in path or "oid=001" in path for path in site.requests) == 5


@either_paging
def test_a_wider_range_fetches_only_the_new_days(site, scrape, paging):
    entry = add_naver(site, {DAY: TEXTS[:3], NEXT_DAY: TEXTS[3:]}, paging)
    scrape(entry | {"last_day": DAY})
    site.requests.clear()
    records, _ = scrape(entry)
    assert [record.text for record in records] == TEXTS
    assert all("20200303" in path for path in site.requests if path != "/robots.txt")


def test_deleted_and_empty_articles_are_counted(site, scrape):
    entry = add_naver(site, {DAY: TEXTS})
    site.add("/mnews/article/001/2020030200", Reply(status=404))
    site.add("/mnews/article/001/2020030201", '<div class="error_msg">없는 기사</div>')
    site.add("/mnews/article/001/2020030202", new_article(""))
    assert scrape(entry)[1] == {"pages": 5, "documents": 2, "deleted": 2, "empty": 1}


@pytest.mark.parametrize(
    ("paging", "path", "page", "named"),
    [
        ("cursor", "/mnews/article/001/2020030201", "<p>새 모양</p>", "#dic_area"),
        ("cursor", list_path(DAY, "cursor"), "<p>새 모양</p>", "div.section_latest_article"),
        ("cursor", list_path(DAY, "cursor"), cursor_list(["/a"]).replace("sa_item", "new"), "li.sa_item"),
        ("cursor", list_path(DAY, "cursor"), cursor_list([]).replace("false", "true"), "data-cursor"),
        ("cursor", list_path(DAY, "cursor", 2), "{}", "renderedComponent"),
        ("numbered", list_path(DAY, "numbered"), "<p>새 모양</p>", "div.list_body"),
        ("numbered", list_path(DAY, "numbered", 2), numbered_list(["/a"]).replace("type06", "new"), "ul.type06"),
    ],
    ids=["body", "cursor list", "cursor links", "cursor", "json", "numbered list", "numbered links"],
)
def test_a_changed_layout_names_the_selector(site, scrape, tmp_path, paging, path, page, named):
    entry = add_naver(site, {DAY: TEXTS}, paging)
    site.add(path, page)
    with pytest.raises(OhaeError, match=named):
        scrape(entry)
    assert not (tmp_path / "out.jsonl").exists()


@either_paging
def test_lists_with_no_articles_are_an_error(site, scrape, paging):
    with pytest.raises(OhaeError, match="has an article that matches"):
        scrape(add_naver(site, {DAY: []}, paging))


def test_a_missing_list_is_an_error_that_passes_when_it_returns(site, scrape):
    entry = add_naver(site, {DAY: TEXTS})
    site.routes[list_path(DAY, "cursor")].insert(0, Reply(status=404))
    with pytest.raises(OhaeError, match="the list is missing"):
        scrape(entry)
    assert len(scrape(entry)[0]) == 5


def test_a_day_that_is_not_over_is_refused(site, scrape):
    with pytest.raises(OhaeError, match="is not over"):
        scrape(add_naver(site, {DAY: TEXTS}) | {"last_day": date.today() + timedelta(2)})
    assert site.requests == []
