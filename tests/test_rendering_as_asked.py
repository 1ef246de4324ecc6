"""A rendered record is of the page that the user asked for."""

import json
import time
from itertools import pairwise

import pytest

from tests.support.commands import content, crawl, outcome, program
from tests.support.proxies import Authority, Proxy
from tests.support.servers import SENTENCES, Site, hang, redirect, reply
from tests.test_rendering import ALWAYS, AUTO, SHOW, is_built, shell

NOTICE = "We and our partners store small files on your device to measure visits. " * 10
OWN_SPIDER_MIDDLEWARE = """
import os

class Own:
    async def process_start(self, start):
        async for request in start:
            request.meta["proxy"] = os.environ["OWN_PROXY"]
            request.headers["X-Key"] = "own"
            yield request
"""


@pytest.fixture(autouse=True)
def needs_chromium():
    program("chromium")


def with_shell(site, script=SHOW):
    site.add("/bundle.js", reply("", Content_Type="text/javascript"))
    return site.add("/app", shell(script))


def test_a_notice_is_not_taken_while_the_content_is_on_its_way(site):
    with_shell(site)
    site.add("/slow", lambda handler: (time.sleep(4), handler.answer("{}")))
    site.add("/never", hang)
    site.add("/ping", lambda handler: (time.sleep(0.3), handler.answer("{}")))
    notice, show = f"app.innerHTML = '<p>{NOTICE}</p>';", f"() => {{ {SHOW} }}"
    banner = f"app.innerHTML = '<div role=dialog><p>{NOTICE}</p></div>';"
    slow = site.add(
        "/1", shell(notice + f"fetch('/slow').then(() => fetch('/slow?b')).then({show})")
    )
    never = site.add("/2", shell(banner + f"fetch('/never').then({show})"))
    poll = "const poll = () => fetch('/ping?' + Date.now()).then(poll); poll();"
    polls = site.add("/3", shell(SHOW + poll))
    records = crawl([slow, never, polls], *AUTO)
    assert is_built(records[slow]) and is_built(records[polls])
    assert f"still waiting for {site.url}/never" in records[never]["fetch"]["render_error"]
    assert not records[never]["parse"]["data"]["consumability"]["isConsumable"]
    assert records[polls]["fetch"]["fetched_at"] < records[slow]["fetch"]["fetched_at"]


@pytest.mark.parametrize("cookies_enabled", [False, True])
def test_the_users_headers_and_cookies_reach_the_site_and_no_other(site, cookies_enabled):
    headers = {"Authorization": "Bearer key", "Accept-Language": "de-CH, de;q=0.8"}
    headers |= {"User-Agent": "own agent"}
    headers |= {} if cookies_enabled else {"Cookie": "mine=1"}
    with Site("127.0.0.3") as other:
        site.add("/bounce", redirect(other.url + "/bounced"))
        asks = [f"fetch('{url}', {{mode: 'no-cors'}})" for url in ("/data", "/bounce", other.url)]
        with_shell(site, f"Promise.all([{', '.join(asks)}]).then(() => {{ {SHOW} }})")
        url = site.add("/in", redirect("/app", Set_Cookie="theirs=2"))
        options = ("-s", f"DEFAULT_REQUEST_HEADERS={json.dumps(headers)}")
        options += ("-s", f"COOKIES_ENABLED={cookies_enabled}", "--allow-network", "127.0.0.3")
        assert is_built(crawl([url], *AUTO, *options)[url])
    (plain, rendered), [data] = site.hits_on("/app"), site.hits_on("/data")
    assert rendered.headers["Referer"] == plain.headers["Referer"]
    for hit in (rendered, data):
        cookies = set(hit.headers["Cookie"].split("; "))
        assert cookies == ({"theirs=2"} if cookies_enabled else {"mine=1", "theirs=2"})
        for name in ("Authorization", "Accept-Language", "User-Agent"):
            assert hit.headers[name] == headers[name]
    assert {hit.path for hit in other.hits} == {"/", "/bounced"}
    assert {(hit.headers["Authorization"], hit.headers["Cookie"]) for hit in other.hits} == {
        (None, None)
    }


def test_the_browser_trusts_the_users_authorities_and_no_stranger(site, tmp_path):
    (tmp_path / "stranger").mkdir()
    authority, stranger = Authority(tmp_path), Authority(tmp_path / "stranger")
    with (
        Site(tls=authority.context()) as good,
        Site(tls=stranger.context()) as untrusted,
        Site(tls=authority.context("other.test")) as misnamed,
    ):
        trusted, plain = with_shell(good), with_shell(site)
        leaving = [
            good.add(f"/{bad.port}", shell(f"location = '{bad.url}'"))
            for bad in (untrusted, misnamed)
        ]
        records = crawl([trusted, plain, *leaving], *ALWAYS, env=authority.env)
    assert is_built(records[trusted]) and is_built(records[plain])
    assert [outcome(records[url]) for url in leaving] == ["tls", "tls"]
    assert untrusted.hits == misnamed.hits == []


def test_a_requests_own_proxy_and_headers_hold_in_the_browser(tmp_path):
    (tmp_path / "own.py").write_text(OWN_SPIDER_MIDDLEWARE)
    authority = Authority(tmp_path)
    with Site(tls=authority.context("far.test")) as far, Proxy() as proxy:
        url = with_shell(far).replace("127.0.0.1", "far.test")
        env = {"PYTHONPATH": str(tmp_path), "OWN_PROXY": proxy.url.replace("//", "//u:p@")}
        own = ("-s", 'SPIDER_MIDDLEWARES={"own.Own": 100}')
        record = crawl([url], *AUTO, *own, env=env | authority.env)[url]
    assert is_built(record)
    assert SENTENCES in content(record)["text"]["simplifiedHtml"]
    assert [hit.headers["X-Key"] for hit in far.hits_on("/app")] == ["own", "own"]
    assert proxy.credentials == {"Basic dTpw"}
    assert {hit.headers["Proxy-Authorization"] for hit in far.hits} == {None}


def test_a_render_keeps_the_download_delay(site):
    app = with_shell(site)
    delay = ("-s", "DOWNLOAD_DELAY=2", "-s", "DOWNLOAD_DELAY_JITTER=0")
    records = crawl([f"{app}?{n}" for n in range(3)], *AUTO, *delay)
    assert all(map(is_built, records.values()))
    times = [hit.time for hit in site.hits if hit.path.startswith("/app")]
    assert len(times) == 6
    assert min(b - a for a, b in pairwise(times)) > 1
