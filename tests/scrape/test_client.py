import gzip
from contextlib import closing

import pytest

from ohae.corpora.scrape.client import Client, RobotRules
from ohae.corpora.scrape.settings import ScrapeSettings
from ohae.errors import OhaeError
from support.site import Reply, cut_off, record_waits, redirect, serve, stall, stall_in_body, trickle


def get(site, path, ignore_robots_txt=False, **overrides):
    settings = ScrapeSettings(**{"delay_seconds": 0, "backoff_seconds": 0, "retries": 2} | overrides)
    with closing(Client(settings, [site.host], ignore_robots_txt)) as client:
        return client.get(site.url + path)


@pytest.fixture
def waits(monkeypatch):
    return record_waits(monkeypatch)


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


AGENTS = [
    "ohae/0.1 (research on hate-speech classifiers)",
    "Mozilla/5.0 (compatible; ohae/0.1)",
    "Mozilla/5.0 (compatible; OHAE; +https://example.com/2/research)",
    "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko) ohae/0.1",
    "laboratory/2 (ohae/0.1; research@example.com)",
]


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("groups", "allowed"),
    [
        ({"ohae": "Disallow"}, False),
        ({"ohae": "Disallow", "Mozilla": "Allow", "laboratory": "Allow"}, False),
        ({"ohae": "Disallow", "Mozilla": "Allow", "*": "Disallow"}, False),
        ({"ohae": "Allow", "*": "Disallow"}, True),
        ({"research": "Disallow", "example": "Disallow", "compatible": "Disallow"}, True),
        ({"research": "Allow", "*": "Disallow"}, False),
    ],
)
def test_rules_apply_to_the_agents_products_and_not_to_its_comment(agent, groups, allowed):
    text = "".join(f"User-agent: {name}\n{rule}: /\n" for name, rule in groups.items())
    assert RobotRules(text, agent).allow("https://example.com/a") == allowed
    assert RobotRules("User-agent: ohae\nCrawl-delay: 4\nUser-agent: *\nCrawl-delay: 1", agent).crawl_delay == 4


def test_a_ban_on_ohae_holds_behind_a_browsers_name(site):
    site.add("/robots.txt", "User-agent: ohae\nDisallow: /")
    with pytest.raises(OhaeError, match="forbids"):
        get(site, "/a", user_agent="Mozilla/5.0 (compatible; ohae/0.1)")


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


@pytest.mark.parametrize(
    ("header", "expected"),
    [("7", [7, 7]), ("0.5", [1, 1]), ("soon", [6]), ("-1", [6]), ("Fri, 01 Jan 99999 00:00:00 GMT", [6])],
)
def test_429_waits_as_long_as_the_site_asks_or_else_backs_off(site, waits, header, expected):
    refusal = Reply(status=429, headers={"Retry-After": header})
    site.add("/a", refusal, refusal, "page")
    assert get(site, "/a", backoff_seconds=3).body == b"page"
    assert waits == expected


@pytest.mark.parametrize("retries", [0, 1])
def test_the_last_refusals_pause_holds_for_the_next_page(site, waits, retries):
    refused, following = site.add("/a", Reply(status=429, headers={"Retry-After": "40"})), site.add("/b", "page")
    with closing(Client(ScrapeSettings(delay_seconds=0, retries=retries), [site.host])) as client:
        with pytest.raises(OhaeError, match=r"HTTP 429.*pause of 40 s"):
            client.get(refused)
        assert client.get(following).body == b"page"
    assert waits == [40] * (retries + 1)


def test_500_backs_off_then_gives_up(site, waits):
    site.add("/a", Reply(status=500))
    with pytest.raises(OhaeError, match="/a: HTTP 500"):
        get(site, "/a", retries=4, backoff_seconds=50)
    assert site.requests.count("/a") == 5
    assert waits == [100, 200, 400]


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
