"""Proxies, and what else Scrapy's own features ask of the download handler."""

import json
import ssl

import pytest

from tests.support.commands import (
    SCRAPY,
    assert_fails,
    content,
    crawl,
    htmlparse,
    outcome,
    run,
)
from tests.support.proxies import Authority, Proxy
from tests.support.servers import Site, article, redirect, reply

THEIR_SPIDER = """
import json, scrapy
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

class Theirs(scrapy.Spider):
    name = "theirs"
    custom_settings = {
        "ADDONS": {"htmlparse_spiders.Addon": 0},
        "HTMLPARSE_ALLOW_NETWORKS": "127.0.0.1",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "RETRY_TIMES": 0,
        "CONCURRENT_REQUESTS": 1,
    }

    async def start(self):
        for number, arguments in enumerate(json.loads(self.requests)):
            yield scrapy.Request(
                **arguments, errback=self.failed, cb_kwargs={"n": number}, dont_filter=True
            )

    def parse(self, response, n):
        yield {
            "n": n,
            "result": response.css("title::text").get(),
            "peer": [str(response.ip_address), response.protocol],
            "certificate": response.certificate and response.certificate.hex(),
        }

    def failed(self, failure):
        yield {"n": failure.request.cb_kwargs["n"], "result": str(failure.value)}
"""
ROTATING = """
import itertools, os

class Rotate:
    proxies = itertools.cycle(os.environ["PROXIES"].split())

    def process_request(self, request):
        request.meta["proxy"] = next(self.proxies)
"""
STOCK = "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware"
USER_SECRET, OTHER = "Basic dXNlcjpzZUBjcmV0", "Basic b3RoZXI6"


def their_crawl(folder, requests, *arguments, env=None):
    (folder / "theirs.py").write_text(THEIR_SPIDER)
    arguments += ("-a", f"requests={json.dumps(requests)}", "-o-:jsonl")
    result = run(*SCRAPY, "runspider", "theirs.py", *arguments, cwd=folder, env=env)
    items = sorted(map(json.loads, result.stdout.splitlines()), key=lambda item: item["n"])
    assert len(items) == len(requests), result.stderr
    return items


def with_password(proxy):
    return proxy.url.replace("//", "//user:se%40cret@")


def test_a_response_describes_the_other_side(site, tmp_path):
    authority = Authority(tmp_path)
    with Site(tls=authority.context()) as secure:
        requests = [{"url": site.url}, {"url": secure.url}]
        plain, secured = their_crawl(tmp_path, requests, env=authority.env)
        certificate = ssl.get_server_certificate(("127.0.0.1", secure.port))
    assert plain["peer"] == secured["peer"] == ["127.0.0.1", "HTTP/1.1"]
    assert plain["certificate"] is None
    assert secured["certificate"] == ssl.PEM_cert_to_DER_cert(certificate).hex()


@pytest.mark.parametrize("stock_is_on", [False, True])
def test_a_requests_proxy_is_used_and_only_it_sees_its_credentials(
    site, forbidden, tmp_path, stock_is_on
):
    authority = Authority(tmp_path)
    header = {"headers": {"Proxy-Authorization": OTHER}}
    with (
        Site(tls=authority.context("far.test")) as far,
        Proxy("127.0.0.3") as first,
        Proxy(tls=authority.context()) as second,
    ):
        by_url = {"meta": {"proxy": with_password(first)}}
        by_header = {"meta": {"proxy": second.url}} | header
        secure = f"https://far.test:{far.port}/secure"
        expected = [
            ({"url": "http://far.test/"} | by_url, "Through the proxy"),
            ({"url": "http://far.test/"} | by_header, "Through the proxy"),
            ({"url": secure} | by_url, "Page /secure"),
            ({"url": secure} | by_header, "Page /secure"),
            ({"url": site.url + "/direct"} | header, "Page /direct"),
            ({"url": forbidden.url} | by_url, "private or reserved"),
            ({"url": "http://127-0-0-2.test/"} | by_url, "private or reserved"),
            ({"url": f"http://127-0-0-2.test:{forbidden.port}/"}, "private or reserved"),
            # Being the proxy of other requests does not open an address to this one.
            ({"url": f"http://127-0-0-3.test:{first.port}/"}, "private or reserved"),
            ({"url": site.url, "meta": {"proxy": "socks5://127.0.0.1:1"}}, "must look like"),
        ]
        items = their_crawl(
            tmp_path,
            [request for request, _ in expected],
            *("-s", f"HTTPPROXY_ENABLED={stock_is_on}"),
            *("-s", f"DOWNLOADER_MIDDLEWARES={json.dumps({STOCK: 110})}"),
            env=authority.env | dict.fromkeys(("http_proxy", "https_proxy"), forbidden.url),
        )
    for item, (request, result) in zip(items, expected, strict=True):
        assert result in item["result"], request
    assert (first.credentials, second.credentials) == ({USER_SECRET}, {OTHER})
    assert {hit.path for hit in first.hits} == {"http://far.test/", f"far.test:{far.port}"}
    assert {hit.headers["Proxy-Authorization"] for hit in far.hits + site.hits} == {None}
    assert forbidden.contacts == 0


def test_rotating_middleware_works_with_our_spider(tmp_path):
    (tmp_path / "rotating.py").write_text(ROTATING)
    with Proxy() as first, Proxy() as second:
        records = crawl(
            [f"http://far.test/{n}" for n in range(4)],
            *("-s", 'DOWNLOADER_MIDDLEWARES={"rotating.Rotate": 610}'),
            env={"PYTHONPATH": str(tmp_path), "PROXIES": f"{with_password(first)} {second.url}"},
        )
    assert {content(record)["title"] for record in records.values()} == {"Through the proxy"}
    assert (first.credentials, second.credentials) == ({USER_SECRET}, {None})


def test_a_proxy_that_refuses_a_tunnel_is_named_without_its_password(site):
    site.default = reply("", 407)
    [record] = crawl(["https://far.test/"], "--proxy", with_password(site)).values()
    assert outcome(record) == "connection"
    assert record["error"]["message"] == "The proxy answered 407 (asking for robots.txt)."


def test_a_repeated_proxy_option_is_refused(site):
    result = htmlparse("crawl", site.url, "--proxy", site.url, "--proxy", site.url)
    assert_fails(result, "--proxy can be given only once")


@pytest.mark.parametrize("spider", ["ours", "theirs"])
def test_cookies_download_no_suffix_list(site, tmp_path, spider):
    env = {
        "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": site.add("/suffixes", "test"),
        "TLDEXTRACT_CACHE": str(tmp_path / "cache"),
        "no_proxy": "*",
    }
    site.add("/in", redirect("/page", Set_Cookie="seen=1; Domain=127-0-0-1.test"))
    site.add("/page", lambda handler: handler.answer(article(handler.headers["Cookie"])))
    url = f"http://127-0-0-1.test:{site.port}/in"
    if spider == "ours":
        record = crawl([url], "-s", "COOKIES_ENABLED=True", env=env)[url]
        assert (outcome(record), content(record)["title"]) == ("ok", "seen=1")
    else:
        assert their_crawl(tmp_path, [{"url": url}], env=env)[0]["result"] == "seen=1"
    assert not site.hits_on("/suffixes")
