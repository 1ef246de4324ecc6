"""Limits, delays and pauses fall on the host that really answers, and on no other."""

import random
import threading
from itertools import pairwise

import pytest
from scrapy import Request, Spider

from htmlparse_spiders.runs.host_queues import HostQueues
from tests.support.commands import crawl, outcome
from tests.support.servers import Site, SlowArticle, article, redirect, reply

LOOPBACK = ("--allow-network", "127.0.0.0/29", "--formats", "html_parser")


@pytest.fixture
def target():
    with Site("127.0.0.3") as server:
        yield server


def six_hosts(site, count):
    """Six names for the one site."""
    hosts = [f"127-0-0-1{'_127-0-0-1' * n}.test" for n in range(6)]
    return [f"http://{host}:{site.port}/{n}" for host in hosts for n in range(count)]


@pytest.mark.parametrize(
    ("options", "limit"),
    [((), 4), (("-s", 'DOWNLOAD_SLOTS={"127.0.0.3": {"concurrency": 2}}'), 2)],
)
def test_hosts_that_redirect_to_one_share_its_limit(site, target, options, limit):
    site.default, target.default = redirect(target.url + "/a"), SlowArticle(0.3)
    records = crawl(six_hosts(site, 4), *LOOPBACK, *options)
    assert {outcome(record) for record in records.values()} == {"ok"}
    assert target.default.most_at_once == limit


def test_the_delay_falls_on_a_redirects_target(site, target):
    site.default = redirect(target.url + "/a")
    slots = 'DOWNLOAD_SLOTS={"127.0.0.3": {"delay": 0.5, "jitter": 0}}'
    crawl(six_hosts(site, 1), *LOOPBACK, "-s", slots)
    hits = target.hits_on("/a")
    assert len(hits) == 6
    assert all(b.time - a.time > 0.25 for a, b in pairwise(hits))


def test_retry_after_pauses_the_target_and_not_the_redirector(site, target):
    target.add("/busy", reply("", 429, Retry_After=4))
    urls = [site.add("/1", redirect(target.url + "/busy"))]
    urls += [site.add("/wait", SlowArticle(1)), site.add("/2", redirect(target.url + "/other"))]
    one_by_one = ("-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1", "-s", "RETRY_TIMES=0")
    crawl([*urls, site.url + "/own"], *LOOPBACK, *one_by_one)
    [busy], [other], [own] = target.hits_on("/busy"), target.hits_on("/other"), site.hits_on("/own")
    assert own.time < other.time
    assert other.time - busy.time >= 3.9


def test_hanging_targets_behind_a_shortener_hold_up_no_other_page(site, target):
    others_done = threading.Event()
    target.default = lambda h: h.answer(article(), 200 if others_done.wait(20) else 410)
    site.add("/last", lambda handler: (others_done.set(), handler.answer(article())))
    urls = [site.add(f"/to/{n}", redirect(f"{target.url}/{n}")) for n in range(8)]
    urls += [f"{site.url}/{n}" for n in range(20)] + [site.url + "/last"]
    records = crawl(urls, *LOOPBACK, "--timeout", "60")
    assert {outcome(record) for record in records.values()} == {"ok"}


def test_a_page_and_the_robots_txt_that_it_waits_for_take_one_place(site):
    together = threading.Barrier(3, timeout=20)
    site.add("/robots.txt", lambda handler: (together.wait(), handler.answer("", 404)))
    options = ("-s", "CONCURRENT_REQUESTS=3", "-s", "RETRY_TIMES=0", "--timeout", "60")
    records = crawl(six_hosts(site, 1), *LOOPBACK, *options)
    assert {outcome(record) for record in records.values()} == {"ok"}


def test_a_retry_starts_again_from_the_listed_url(site):
    site.add("/down", reply("", 503))
    crawl([site.add("/a", redirect("/down"))], "-s", "RETRY_TIMES=1")
    assert [hit.path for hit in site.hits[1:]] == ["/a", "/down"] * 2


def test_queues_give_each_hosts_requests_in_order_from_memory_and_from_disk():
    spider, generator = Spider("any"), random.Random(3)
    queues, expected = HostQueues(spider), {"a": [], "b": []}
    for number in range(3000):
        host, priority = generator.choice("ab"), generator.randrange(3)
        callback = spider.parse if number % 7 else lambda response: None  # cannot be pickled
        request = Request(f"http://{host}/{number}", callback, headers={"A": "1"})
        queues.put(host, request, priority)
        expected[host].append((-priority, number, callback))
    for host, entries in expected.items():
        for _, number, callback in sorted(entries, key=lambda entry: entry[:2]):
            request = queues.take(host)
            assert (request.url, request.callback) == (f"http://{host}/{number}", callback)
            assert request.headers["a"] == b"1"
    assert not queues.lengths
