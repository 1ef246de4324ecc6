import gzip
import threading
import time
from email.utils import formatdate
from itertools import pairwise

import brotli
import pytest

from tests.support.commands import content, crawl, outcome
from tests.support.servers import Site, SlowArticle, article, free_port, hang, redirect, reply

MIB = 1024 * 1024
ONE_ATTEMPT = ("-s", "RETRY_TIMES=0")


def drip(handler):
    handler.begin(Content_Length=1000)
    for _ in range(1000):
        handler.wfile.write(b" ")
        time.sleep(0.1)


def endless(content_type):
    def route(handler):
        handler.begin(Transfer_Encoding="chunked", Content_Type=content_type)
        for _ in range(1000):
            handler.wfile.write(b"10000\r\n" + b"a" * 0x10000 + b"\r\n")

    return route


def in_turn(*routes):
    """Each route once, then the last for ever."""
    waiting = list(routes)
    return lambda handler: (waiting.pop(0) if waiting[1:] else waiting[0])(handler)


def test_one_allowance_covers_an_attempt_however_it_is_spent(site):
    for hop in range(5):
        site.add(f"/hop{hop}", redirect(f"/hop{hop + 1}", delay=0.7))
    slow = [site.add("/drip", drip), site.add("/hang", hang), site.url + "/hop0"]
    slow += [f"http://slow-{n}.test:{site.port}/" for n in range(40)]
    healthy = f"http://127-0-0-1.test:{site.port}/fine"
    records = crawl([*slow, healthy], "--timeout", "2", *ONE_ATTEMPT)
    assert {outcome(records[url]) for url in slow} == {"timeout"}
    assert outcome(records[healthy]) == "ok"


def test_time_in_a_queue_is_free(site):
    site.default = redirect("/end", delay=0.4)
    site.add("/end", article())
    urls = [f"{site.url}/{n}" for n in range(8)]
    one_at_a_time = ("-s", 'DOWNLOAD_SLOTS={"127.0.0.1": {"concurrency": 1}}')
    records = crawl(urls, "--timeout", "1.2", *ONE_ATTEMPT, *one_at_a_time)
    assert {outcome(record) for record in records.values()} == {"ok"}


def test_the_size_limit_holds_declared_chunked_and_decompressed(site):
    at_limit, bomb = article().ljust(3 * MIB), b" " * (3 * MIB + 1)
    large = [
        site.add("/declared", lambda h: (h.begin(Content_Length=3 * MIB + 1), hang(h))),
        site.add("/chunked", endless("text/html")),
        site.add("/gzip", reply(gzip.compress(bomb), Content_Encoding="gzip")),
        site.add("/brotli", reply(brotli.compress(bomb, quality=1), Content_Encoding="br")),
    ]
    records = crawl([*large, site.add("/fits", at_limit)])
    assert {outcome(records[url]) for url in large} == {"too_large"}
    assert records[large[0]]["fetch"]["status"] == 200
    assert outcome(records[site.url + "/fits"]) == "ok"
    assert len(site.hits_on("/declared")) == 1


def test_a_body_that_is_not_html_is_dropped_at_its_headers(site):
    def video(handler):
        handler.begin(Content_Type="video/mp4", Content_Length=900 * MIB)
        hang(handler)

    urls = [site.add("/video", video), site.add("/untyped", reply(b"%PDF", Content_Type=None))]
    untyped_page = site.add("/untyped-page", reply(article(), Content_Type=None))
    records = crawl([*urls, untyped_page])
    assert [outcome(record) for record in map(records.get, urls)] == ["not_html", "not_html"]
    assert "video/mp4" in records[urls[0]]["error"]["message"]
    assert outcome(records[untyped_page]) == "ok"


def test_each_failure_has_its_code_and_each_format_its_error_body(site):
    site.add("/robots.txt", reply("User-agent: *\nDisallow: /private", Content_Type="text/plain"))
    cut_gzip = gzip.compress(article().encode())[:-60]
    expected = {
        "http://nowhere.test/": "dns",
        f"http://127.0.0.1:{free_port()}/": "connection",
        "not a url": "invalid_url",
        site.url + "/private": "robots_disallowed",
        site.add("/to-private", redirect("/private/2")): "robots_disallowed",
        site.add("/loop", redirect("/loop")): "too_many_redirects",
        site.add("/bad-location", redirect("http://[")): "connection",
        site.add("/bad-gzip", reply("plain", Content_Encoding="gzip")): "connection",
        site.add("/cut-gzip", reply(cut_gzip, Content_Encoding="gzip")): "connection",
        f"{site.url}/one {site.url}/two": "invalid_url",
        site.add("/cut", reply("<p>half", Content_Length=99, Connection="close")): "connection",
        site.add("/json-error", reply("{}", 404, Content_Type="application/json")): "http_status",
    }
    records = crawl(list(expected))
    assert {url: outcome(record) for url, record in records.items()} == expected
    for record in records.values():
        assert record["parse"]["success"] is False
        assert record["html_parser"]["error"]["code"] == "fetch_failed"
    assert records["http://nowhere.test/"]["fetch"] is None
    assert not [hit for hit in site.hits if hit.path.startswith("/private")]
    assert len(site.hits_on("/robots.txt")) == 1


def test_an_html_error_page_still_gets_a_verdict(site):
    url = site.add("/gone", reply("<title>Not found</title><h1>404 Not Found</h1>", 404))
    record = crawl([url])[url]
    assert (outcome(record), record["fetch"]["status"]) == ("http_status", 404)
    assert record["html_parser"]["error"]["code"] == "fetch_failed"
    data = record["parse"]["data"]
    assert (data["scrape"], data["hasPrimaryContent"]) == ({"httpStatus": 404}, False)


def test_urls_that_redirect_to_one_page_each_get_a_record(site):
    urls = [site.add(f"/{code}", redirect("/story/", code)) for code in (301, 302, 303, 307, 308)]
    urls.append(site.add("/refresh", '<meta http-equiv="refresh" content="0;URL=/story/">'))
    site.add("/story/", article(body="Read <a href='more'>more</a>."))
    for record in crawl(urls).values():
        assert record["fetch"]["final_url"] == site.url + "/story/"
        assert record["html_parser"]["links"][0]["url"] == site.url + "/story/more"


def test_a_page_that_reloads_or_times_out_to_another_is_kept(site):
    urls = [
        site.add(f"/{n}", article(head=f'<meta http-equiv=refresh content="{refresh}">'))
        for n, refresh in enumerate(("5", "2; url=/1", "60; url=/login"))
    ]
    assert [record["fetch"]["final_url"] for record in map(crawl(urls).get, urls)] == urls


def test_cookies_last_for_one_chain_of_redirects(site):
    def gate(handler):
        has_cookie = handler.headers["Cookie"] == "seen=1"
        (reply(article()) if has_cookie else redirect("/gate", Set_Cookie="seen=1"))(handler)

    urls = [site.add("/gate", gate), site.url + "/later"]
    records = crawl(urls, "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1")
    assert outcome(records[urls[0]]) == "ok"
    assert site.hits_on("/later")[0].headers["Cookie"] is None


def test_passing_failures_are_retried_twice_and_others_never(site):
    def drop(handler):
        handler.close_connection = True

    urls = [
        site.add("/recovers", in_turn(reply("", 503), drop, reply(article()))),
        site.add("/down", reply("", 500)),
        site.add("/drops", drop),
        site.add("/missing", reply("", 404)),
        site.add("/come-back-tomorrow", reply("", 429, Retry_After=86400)),
    ]
    assert outcome(crawl(urls)[urls[0]]) == "ok"
    assert [len(site.hits_on(url.removeprefix(site.url))) for url in urls] == [3, 3, 3, 1, 1]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_quiets_the_whole_host(site, as_date):
    def busy(handler):
        wait = formatdate(time.time() + 3, usegmt=True) if as_date else 2
        handler.answer("", 429, Retry_After=wait)

    site.default = redirect("/end", delay=0.5)
    site.add("/end", article())
    urls = [site.add("/busy", in_turn(busy, reply(article()))), site.url + "/a", site.url + "/b"]
    records = crawl(urls, "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=2")
    assert {outcome(record) for record in records.values()} == {"ok"}
    first, second = site.hits_on("/busy")
    assert min(second.time, site.hits_on("/b")[0].time) - first.time >= 1.9


def test_a_host_gets_few_connections_and_an_honest_user_agent(site):
    site.default = SlowArticle(0.2)
    crawl([f"{site.url}/{n}" for n in range(16)])
    assert site.default.most_at_once == 4
    assert all(hit.headers["User-Agent"].startswith("htmlparse-spiders/") for hit in site.hits)


def test_a_download_delay_is_kept(site):
    delay = ("-s", "DOWNLOAD_DELAY=0.5", "-s", "DOWNLOAD_DELAY_JITTER=0")
    crawl([f"{site.url}/{n}" for n in range(3)], *delay)
    assert [b.time - a.time > 0.25 for a, b in pairwise(site.hits[1:])] == [True, True]


def test_a_host_that_hangs_delays_only_itself(site):
    others_done = threading.Event()
    with Site("127.0.0.3") as stuck:
        stuck.default = lambda h: h.answer(article(), 200 if others_done.wait(20) else 410)
        site.add("/last", lambda handler: (others_done.set(), handler.answer(article())))
        urls = [f"{stuck.url}/{n}" for n in range(300)] + [site.url + "/last"]
        records = crawl(urls, "--allow-network", "127.0.0.3", "--formats", "html_parser")
    assert {outcome(record) for record in records.values()} == {"ok"}
    assert len(stuck.hits) == 301


def test_bytes_become_text_as_in_a_browser(site):
    title = "Привет"
    declared = article(title, head="<meta charset=koi8-r>")
    cp1251 = {"Content_Type": "text/html; charset=windows-1251"}
    urls = [
        site.add("/bom-wins", reply(declared.encode("utf-8-sig"), **cp1251)),
        site.add("/utf-16", reply(declared.encode("utf-16"))),
        site.add("/header-wins", reply(declared.encode("cp1251"), **cp1251)),
        site.add("/meta", reply(declared.encode("koi8-r"))),
        site.add("/odd", reply(declared.encode("koi8-r"), Content_Type="TEXT/HTML;charset=no")),
        site.add("/undeclared", article(title)),
        site.add("/big-header", reply(article(title), X_Policy="é" * 20_000)),
    ]
    assert [content(record)["title"] for record in crawl(urls).values()] == [title] * len(urls)


def test_urls_are_read_as_an_address_bar_reads_them(site):
    expected = {
        f"127.0.0.1:{site.port}/bare": f"{site.url}/bare",
        f"{site.url}/with space/é": f"{site.url}/with%20space/%C3%A9",
        f"HTTP://Bücher.test:{site.port}/": f"http://xn--bcher-kva.test:{site.port}/",
        f"{site.url}/long?{'q' * 5000}": f"{site.url}/long?{'q' * 5000}",
        f"{site.url}/a%2Fb?x=%2B&y=[1]": f"{site.url}/a%2Fb?x=%2B&y=[1]",
    }
    records = crawl(list(expected))
    assert {url: record["fetch"]["final_url"] for url, record in records.items()} == expected
