import pytest
from pydantic import TypeAdapter, ValidationError

from ohae.corpora.scrape.settings import Site
from ohae.errors import OhaeError
from support.layouts import HIDDEN_PETITION, add_petitions
from support.site import Reply, redirect, serve

TEXTS = ["첫째 건의입니다.\n읽어 주십시오.", "둘째 건의입니다.", "셋째 건의입니다."]


def listed(*urls, **settings):
    return {"kind": "urls", "use": "blog", "urls": urls, "body": "p"} | settings


def test_hidden_and_missing_petitions_are_counted_and_not_asked_for_again(site, scrape):
    entry = add_petitions(site, TEXTS) | {"last_id": 4}
    site.add("/petitions/2", HIDDEN_PETITION)
    records, counts = scrape(entry)
    assert [(record.document, record.text) for record in records] == [("1", TEXTS[0]), ("3", TEXTS[2])]
    assert records[0].tags == {"title": "건의합니다", "category": "기타", "date": "2020-03-02"}
    assert counts == {"pages": 4, "documents": 2, "deleted": 1, "hidden": 1}
    site.requests.clear()
    assert scrape(entry) == (records, counts)
    assert site.requests == []


def test_a_range_with_no_petition_is_an_error(site, scrape):
    with pytest.raises(OhaeError, match=r"no page gave a document \(pages 2, deleted 2\)"):
        scrape(add_petitions(site, TEXTS) | {"first_id": 8, "last_id": 9})


@pytest.mark.parametrize(("fault", "named"), [("<p>점검 중</p>", "div.View_write"), (Reply(status=403), "HTTP 403")])
def test_a_failed_page_stops_the_scrape_and_is_not_kept(site, scrape, fault, named):
    entry = add_petitions(site, TEXTS)
    site.add("/petitions/2", fault, *site.routes["/petitions/2"])
    with pytest.raises(OhaeError, match=f"/petitions/2: .*{named}"):
        scrape(entry)
    assert [record.text for record in scrape(entry)[0]] == TEXTS
    assert site.requests.count("/petitions/1") == 1


def test_failures_are_skipped_only_up_to_the_limit(site, scrape):
    entry = add_petitions(site, TEXTS)
    site.add("/petitions/1", Reply(status=500))
    site.add("/petitions/2", redirect("/petitions/2"))
    with pytest.raises(OhaeError, match="max_failed_pages"):
        scrape(entry | {"max_failed_pages": 1})
    assert scrape(entry | {"max_failed_pages": 2})[1] == {"pages": 3, "documents": 1, "failed": 2}


def test_robots_txt_is_not_a_failure_to_skip(site, scrape):
    site.add("/robots.txt", "User-agent: *\nDisallow: /petitions/2")
    entry = add_petitions(site, TEXTS) | {"max_failed_pages": 9}
    with pytest.raises(OhaeError, match="forbids"):
        scrape(entry)
    assert len(scrape(entry | {"ignore_robots_txt": True})[0]) == 3


def test_changing_a_selector_downloads_nothing(site, scrape):
    url = site.add(
        "/a", "<div><p>첫 <b>문단</b>이\n이어진다.</p><div>둘째<br>셋째</div><aside><p>광고</p></aside></div>"
    )
    assert scrape(listed(url, f"{url}#top"))[0][0].text == "첫 문단이 이어진다.\n광고"
    assert scrape(listed(url, strip=["aside"]))[0][0].text == "첫 문단이 이어진다."
    assert scrape(listed(url, body="div", strip=["aside"]))[0][0].text == "첫 문단이 이어진다.\n둘째\n셋째"
    assert site.requests == ["/robots.txt", "/a"]


def test_a_bad_selector_is_refused_before_any_request(site, scrape):
    with pytest.raises(OhaeError, match="not a CSS selector"):
        scrape(listed(site.url, body="div["))
    assert site.requests == []


def test_another_host_is_visited_only_once_it_is_listed(site, scrape):
    with serve() as other:
        entry = listed(site.add("/a", "<p>여기</p>"), site.add("/b", redirect(other.add("/c", "<p>저기</p>"))))
        assert scrape(entry)[1] == {"pages": 2, "documents": 1, "off_site": 1}
        assert other.requests == []
        assert [record.text for record in scrape(entry | {"hosts": [other.host]})[0]] == ["여기", "저기"]
        assert other.requests == ["/robots.txt", "/c"]


@pytest.mark.parametrize(
    ("content_type", "meta", "actual", "setting"),
    [
        ("text/html; charset=EUC-KR", "", "cp949", None),
        ("text/html", '<meta charset="euc-kr">', "cp949", None),
        ("text/html; charset=utf-8", '<meta charset="euc-kr">', "utf-8", None),
        ("text/html", "", "utf-8", None),
        ("text/html; charset=utf-8", "", "cp949", "euc-kr"),
    ],
)
def test_encodings(site, scrape, content_type, meta, actual, setting):
    # 똠 is outside EUC-KR proper, yet pages that declare EUC-KR use it.
    url = site.add("/a", Reply(f"{meta}<p>똠얌꿍 한 그릇</p>".encode(actual), headers={"Content-Type": content_type}))
    assert scrape(listed(url, encoding=setting))[0][0].text == "똠얌꿍 한 그릇"


def test_a_damaged_raw_page_is_named(site, scrape, tmp_path):
    entry = listed(site.add("/a", "<p>글</p>"))
    scrape(entry)
    [kept] = (tmp_path / "raw").rglob("*.gz")
    kept.write_bytes(kept.read_bytes()[:20])
    with pytest.raises(OhaeError, match=f"{kept.name} is damaged"):
        scrape(entry)


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ({"kind": "naver", "first_day": "2020-03-02", "last_day": "2020-03-01"}, "last_day"),
        ({"kind": "naver", "first_day": "2020-03-02", "last_day": "2020-03-02", "sections": ["102"]}, "sections"),
        ({"kind": "petitions", "first_id": 5, "last_id": 4}, "last_id"),
        ({"kind": "petitions", "first_id": 1, "last_id": 4, "encoding": "korean-ish"}, "not an encoding"),
        ({"kind": "urls", "urls": ["example.com/a"], "body": "p"}, "urls.0"),
    ],
)
def test_mistaken_settings_are_refused(entry, named):
    with pytest.raises(ValidationError, match=named):
        TypeAdapter(Site).validate_python(entry | {"use": "news"})
