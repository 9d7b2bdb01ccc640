"""Which redirects settle a page for good, and which leave it to be asked for again."""

import gzip
import hashlib
import json

import pytest

from support.site import Reply, no_server, redirect


@pytest.fixture
def elsewhere():
    with no_server() as address:
        yield f"{address}/notice"


@pytest.fixture
def entry(site):
    urls = [site.add("/first", "<p>첫째</p>"), f"{site.url}/a"]
    return {"kind": "urls", "use": "blog", "urls": urls, "body": "p"}


def store_as_release_0_1(folder, asked, url, status, location=None, body=""):
    digest = hashlib.sha256(asked.encode()).hexdigest()[:32]
    header = json.dumps({"url": url, "status": status, "content_type": "text/html", "location": location})
    path = folder / "raw" / digest[:2] / f"{digest}.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(f"{header}\n{body}".encode()))


@pytest.mark.parametrize(("status", "texts"), [(301, 1), (308, 1), (302, 2), (303, 2), (307, 2)])
def test_only_a_permanent_redirect_off_the_site_is_final(site, scrape, entry, elsewhere, caplog, status, texts):
    site.add("/a", redirect(elsewhere, status), "<p>둘째</p>")
    assert scrape(entry)[1] == {"pages": 2, "documents": 1, "off_site": 1}
    assert ("temporary redirect left 1 " in caplog.text) == (texts == 2)
    assert len(scrape(entry)[0]) == texts
    site.requests.clear()
    assert len(scrape(entry)[0]) == texts
    assert site.requests == []


@pytest.mark.parametrize(("status", "texts"), [(301, 1), (302, 2)])
@pytest.mark.parametrize("count", ["deleted", "empty", "off_site"])
def test_the_first_redirect_of_several_counts(site, scrape, entry, elsewhere, status, texts, count):
    site.add("/a", redirect("/down", status), "<p>둘째</p>")
    site.add("/down", {"deleted": Reply(status=404), "empty": "<p></p>", "off_site": redirect(elsewhere, 301)}[count])
    assert scrape(entry)[1][count] == 1
    assert len(scrape(entry)[0]) == texts


def test_an_article_behind_a_temporary_redirect_is_downloaded_once(site, scrape, entry):
    site.add("/a", redirect(site.add("/b", "<p>둘째</p>")))
    assert scrape(entry) == scrape(entry)
    assert site.requests.count("/a") == 1


@pytest.mark.parametrize(("last_path", "status", "texts"), [("/a", 302, 2), ("/down", 301, 2), ("/a", 301, 1)])
def test_what_release_0_1_may_have_lost_comes_back(site, scrape, entry, elsewhere, tmp_path, last_path, status, texts):
    store_as_release_0_1(tmp_path, site.add("/a", "<p>둘째</p>"), site.url + last_path, status, elsewhere)
    assert len(scrape(entry)[0]) == texts


@pytest.mark.parametrize(
    ("robots", "page", "requests"),
    [
        (Reply(status=503), "", 1),
        ("User-agent: *\nDisallow: /", "", 1),
        ("", Reply(status=503), 1 + 3),
        ("", Reply(status=403), 1 + 5),
    ],
    ids=["down", "forbidden", "pages down", "refused"],
)
def test_a_finished_scrape_opens_whatever_became_of_its_site(site, scrape, elsewhere, tmp_path, robots, page, requests):
    site.add("/robots.txt", robots)
    article, *lost = urls = [site.add(f"/{number}", page) for number in range(6)]
    store_as_release_0_1(tmp_path, article, f"{site.url}/moved", 200, body="<p>글</p>")
    for url in lost:
        store_as_release_0_1(tmp_path, url, url, 302, elsewhere)
    records, counts = scrape({"kind": "urls", "use": "blog", "urls": urls, "body": "p"}, retries=0)
    assert [record.text for record in records] == ["글"]
    assert counts == {"pages": 6, "documents": 1, "off_site": 5}
    assert len(site.requests) == requests
