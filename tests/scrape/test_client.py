import gzip
import time
from contextlib import closing

import pytest

from ohae.errors import OhaeError
from ohae.scrape.client import Client
from ohae.scrape.settings import ScrapeSettings
from support.site import Reply, cut_off, redirect, serve, stall, stall_in_body, trickle


def get(site, path, ignore_robots_txt=False, **overrides):
    settings = ScrapeSettings(**{"delay_seconds": 0, "backoff_seconds": 0, "retries": 2} | overrides)
    with closing(Client(settings, [site.host], ignore_robots_txt)) as client:
        return client.get(site.url + path)


@pytest.fixture
def waits(monkeypatch):
    """The pauses asked for. They move a fake clock instead of taking time."""
    asked = []
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds and asked.append(seconds))
    monkeypatch.setattr(time, "monotonic", lambda: float(sum(asked)))
    return asked


def test_it_says_who_it_is_and_reads_robots_txt_first(site):
    site.add("/a", "page")
    assert get(site, "/a", user_agent="team/1 (team@example.com)").body == b"page"
    assert site.requests == ["/robots.txt", "/a"]
    assert site.agents == {"team/1 (team@example.com)"}


@pytest.mark.parametrize("rules", ["User-agent: *\nDisallow: /", "\ufeffUser-agent: ohae\nDisallow: /a"])
def test_robots_txt_stops_it_unless_told_otherwise(site, rules):
    site.add("/robots.txt", rules)
    site.add("/a", "page")
    with pytest.raises(OhaeError, match=r"robots\.txt forbids .*ignore_robots_txt"):
        get(site, "/a")
    assert site.requests == ["/robots.txt"]
    assert get(site, "/a", ignore_robots_txt=True).body == b"page"


def test_robots_txt_holds_after_a_redirect(site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    site.add("/a", redirect("/private"))
    with pytest.raises(OhaeError, match="forbids"):
        get(site, "/a")
    assert "/private" not in site.requests


def test_an_unreachable_robots_txt_allows_nothing(site):
    site.add("/robots.txt", Reply(status=503))
    with pytest.raises(OhaeError, match="cannot tell what the site allows"):
        get(site, "/a")
    assert "/a" not in site.requests


def test_every_request_is_paced_even_a_retry_or_redirect(site, waits):
    site.add("/a", Reply(status=500), redirect("/b"))
    get(site, "/a", delay_seconds=3)
    assert site.requests == ["/robots.txt", "/a", "/a", "/b"]
    assert waits == [3, 3, 3]


def test_a_longer_crawl_delay_wins(site, waits):
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 9")
    get(site, "/a", delay_seconds=3)
    assert waits == [9]


def test_429_waits_as_long_as_the_site_asks(site, waits):
    site.add("/a", Reply(status=429, headers={"Retry-After": "7"}), "page")
    assert get(site, "/a").body == b"page"
    assert waits == [7]


def test_500_backs_off_then_gives_up(site, waits):
    site.add("/a", Reply(status=500))
    with pytest.raises(OhaeError, match="/a: HTTP 500"):
        get(site, "/a", retries=4, backoff_seconds=1)
    assert site.requests.count("/a") == 5
    assert waits == [2, 4, 8]


@pytest.mark.parametrize("fault", [stall, stall_in_body, trickle, cut_off])
def test_an_unfinished_answer_is_asked_for_again(site, fault):
    site.add("/a", fault, "page")
    assert get(site, "/a", timeout_seconds=0.3, retries=5).body == b"page"


def test_a_body_that_is_always_cut_off_is_an_error(site):
    site.add("/a", cut_off)
    with pytest.raises(OhaeError, match="no whole answer"):
        get(site, "/a")


def test_a_redirect_loop_ends(site):
    site.add("/a", redirect("/b"))
    site.add("/b", redirect("/a"))
    with pytest.raises(OhaeError, match="max_redirects"):
        get(site, "/a", max_redirects=3)
    assert site.requests == ["/robots.txt", "/a", "/b", "/a", "/b"]


def test_a_redirect_to_another_host_is_not_followed(site):
    with serve() as other:
        site.add("/a", redirect(other.add("/b", "page")))
        assert get(site, "/a").location == f"{other.url}/b"
        assert other.requests == []


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"x" * 2000),
        Reply(gzip.compress(b"x" * 2000), headers={"Content-Encoding": "gzip"}),
        Reply(b"x" * 2000, status=302, headers={"Location": "/b"}),
    ],
    ids=["plain", "compressed", "redirect"],
)
def test_size_is_capped(site, reply):
    site.add("/a", reply)
    with pytest.raises(OhaeError, match="max_bytes"):
        get(site, "/a", max_bytes=1000)
