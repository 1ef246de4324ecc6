"""robots.txt, by RFC 9309."""

import gzip
from contextlib import ExitStack
from itertools import pairwise

import pytest

from htmlparse_spiders.fetching.robots_rules import Rules
from htmlparse_spiders.support.bot_name import product_token
from tests.crawl.test_fetching import in_turn
from tests.support.commands import crawl, outcome
from tests.support.proxies import Proxy
from tests.support.servers import Site, free_port, hang, redirect, reply

RULES = "User-agent: *\nDisallow: /private\n"
FILLER = "".join(f"Disallow: /unused/{n}\n" for n in range(21_000))  # 470 KB


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        *(
            (f"User-agent: *\nDisallow: /\nUser-agent: {other}\nAllow: /", False)
            for other in ("bot", "html", "htmlparse", "spiders", "htmlparse-spiders-2", "a")
        ),
        ("User-agent: bot\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: HTMLParse-Spiders/0.1\nDisallow:", True),
        ("User-agent: *\nDisallow: /\nUser-agent: htmlparse-spiders", True),
        ("User-agent: htmlparse-spiders\nSitemap: /s\nUser-agent: x\nDisallow: /page", False),
        (
            "User-agent: *\nDisallow: /x\nUser-agent: y\nAllow: /\nUser-agent: *\nDisallow: /p",
            False,
        ),
        ("User-agent: *\nCrawl-delay: 1\n\nUser-agent: other\nDisallow: /", True),
        ("\ufeffuser-agent : * # all\rDISALLOW : /*e$\r", False),
        ("User-agent: *\nDisallow: /p\nAllow: /pa", True),
        ("Disallow: /", True),
    ],
)
def test_only_our_own_groups_or_else_the_stars_apply(text, is_allowed):
    token = product_token("htmlparse-spiders/0.1 (a bot that extracts the text of pages)")
    assert Rules(text.encode(), token).allows("https://example.com/page") is is_allowed


def test_the_product_token_of_a_browser_like_agent_is_the_crawlers_name():
    assert product_token("Mozilla/5.0 (compatible; MyBot/2.1; +https://example.com)") == "mybot"


def test_what_each_answer_means_for_the_sites_pages():
    large = f"User-agent: *\n{FILLER}Disallow: /private\n{FILLER * 9}".encode()
    rules, refused = ("ok", "robots_disallowed"), ("robots_disallowed",) * 2
    cases = [
        (reply("", 403), ("ok", "ok"), 1),
        (redirect("/robots.txt"), ("ok", "ok"), 21),
        (reply(large), rules, 1),
        (reply(gzip.compress(large, 1), Content_Encoding="gzip"), rules, 1),
        (in_turn(reply("", 503), reply("", 429), reply(RULES)), rules, 3),
        (reply("", 500), refused, 3),
        (reply("", 429, Retry_After=86400), refused, 1),
        (reply("User-agent: *\n", Content_Length=99, Connection="close"), refused, 3),
        (reply(gzip.compress(RULES.encode())[:-15], Content_Encoding="gzip"), refused, 3),
    ]
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(f"127.0.2.{n + 1}")) for n in range(len(cases))]
        for site, (route, _, _) in zip(sites, cases, strict=True):
            site.add("/robots.txt", route)
        urls = [site.url + path for site in sites for path in ("/page", "/private")]
        records = crawl(urls, "--allow-network", "127.0.2.0/24", "--max-size", "10KB")
    for number, (site, (_, outcomes, asked)) in enumerate(zip(sites, cases, strict=True)):
        page, private = records[site.url + "/page"], records[site.url + "/private"]
        assert (outcome(page), outcome(private)) == outcomes, number
        assert len(site.hits_on("/robots.txt")) == asked, number
        assert len(site.hits) - asked == outcomes.count("ok"), number
        if outcomes == refused:
            assert "robots.txt could not be read" in page["error"]["message"]


def test_a_host_that_is_down_keeps_its_own_error(site):
    site.add("/robots.txt", hang)
    expected = {
        "http://nowhere.test/": "dns",
        f"http://127.0.0.1:{free_port()}/": "connection",
        site.url.replace("http", "https"): "tls",
        site.url: "timeout",
    }
    records = crawl(list(expected), "--timeout", "1", "-s", "RETRY_TIMES=1")
    assert {url: outcome(record) for url, record in records.items()} == expected
    assert [hit.path for hit in site.hits] == ["/robots.txt"] * 2


@pytest.mark.parametrize(("written", "limit"), [(0.8, 30), (3600, 0.8)])
def test_crawl_delay_is_kept_up_to_a_limit_and_slows_no_other_host(site, written, limit):
    site.add("/robots.txt", reply(f"User-agent: *\nCrawl-delay: {written}"))
    with Site("127.0.0.3") as quick:
        urls = [f"{each.url}/{n}" for each in (site, quick) for n in range(6)]
        options = ("--allow-network", "127.0.0.3", "-s", f"HTMLPARSE_MAX_CRAWL_DELAY={limit}")
        records = crawl(urls, *options, "-s", "CONCURRENT_REQUESTS=4")
    assert {outcome(record) for record in records.values()} == {"ok"}
    assert min(b.time - a.time for a, b in pairwise(site.hits[1:])) > 0.6
    assert quick.hits[-1].time < site.hits[-1].time


def test_robots_txt_goes_through_the_pages_own_proxy(site, tmp_path):
    (tmp_path / "own.py").write_text(
        "import os\nclass Early:\n def process_request(self, request):\n"
        "  if 'robots' not in request.url: request.meta['proxy'] = os.environ['OWN_PROXY']"
    )
    with Proxy() as proxy:
        env = {"PYTHONPATH": str(tmp_path), "OWN_PROXY": proxy.url}
        crawl([site.url + "/a"], "-s", 'DOWNLOADER_MIDDLEWARES={"own.Early": 50}', env=env)
    assert [hit.path for hit in proxy.hits] == [f"{site.url}/robots.txt", f"{site.url}/a"]
    assert site.hits == []
