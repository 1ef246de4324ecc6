"""Bytes on the wire: the same answers go to Chromium and to us."""

import gzip
import random
import re
import resource
import socket
import struct
import time
import zlib

import brotli
import pytest
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright
from scrapy import Request
from scrapy.http import Response

from htmlparse_spiders.fetching.chunks import ChunkDecoder
from htmlparse_spiders.fetching.codings import BodyTooLarge, DamagedBody, decode_body, zstd
from htmlparse_spiders.fetching.cookies import RedirectCookiesMiddleware
from tests.support.browser import headless_chromium
from tests.support.commands import crawl, outcome
from tests.support.proxies import Authority
from tests.support.servers import Site, SlowArticle, article, redirect, reply

WORDS = " ".join(f"w{n}" for n in random.Random(1).sample(range(10**6), 30_000))
PAGE = article(body=f"{WORDS} THE-END").encode()
HALF = len(PAGE) // 2
HTML = b"Content-Type: text/html"


def raw_deflate(content):
    return zlib.compress(content, wbits=-15)


CODINGS = {
    "gzip": gzip.compress,
    "x-gzip": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": raw_deflate,
    "br": lambda content: brotli.compress(content, quality=1),
    "zstd": zstd.compress,
}


def answer(*headers, body=PAGE, status=b"HTTP/1.1 200 OK", end=b"\r\n", reset=False):
    """A route that sends exactly these bytes, and hangs up."""

    def route(handler):
        handler.close_connection = True
        handler.wfile.write(end.join([status, *headers, b"", body]))
        if reset:
            time.sleep(0.3)
            handler.connection.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            socket.close(handler.connection.detach())

    return route


def length(body=PAGE):
    return b"Content-Length: %d" % len(body)


def coded(name, body):
    return answer(HTML, b"Content-Encoding: " + name.encode(), length(body), body=body)


def chunked(body):
    return answer(HTML, b"Transfer-Encoding: chunked", body=body)


def partial(body):
    extent = b"Content-Range: bytes 0-%d/%d" % (len(body) - 1, len(PAGE))
    return answer(HTML, extent, length(body), body=body, status=b"HTTP/1.1 206 Partial Content")


WHOLE = {
    "many-headers": answer(HTML, length(), *(b"X-%d: y" % n for n in range(150))),
    "large-header": answer(HTML, length(), b"X-Policy: " + b"p" * 100_000),
    "equal-lengths": answer(HTML, length(), length()),
    "listed-lengths": answer(HTML, length() + b", %d" % len(PAGE)),
    "word-for-length": answer(HTML, b"Content-Length: some"),
    "bytes-after-length": answer(HTML, length(), body=PAGE + b"\r\n<p>debug"),
    "space-before-colon": answer(b"Content-Type : text/html", b"X-A\t: b", length()),
    "odd-lines": answer(HTML, b"no colon", b": no name", b"X Y: z", b"X-A: b", b" folded"),
    "bare-line-feeds": answer(HTML, length(), end=b"\n"),
    "bare-carriage-return": answer(b"X-A: b\r" + HTML, b"Content-Length: %d\rX-B: c" % len(PAGE)),
    "one-name-many-times": answer(HTML, length(), *[b"a:"] * 60_000),
    "many-folds": answer(HTML, length(), b"X-A: b", *[b" c"] * 60_000),
    "no-reason": answer(HTML, status=b"HTTP/1.0 200"),
    "blank-line-first": answer(HTML, status=b"\r\nHTTP/1.1 200 OK"),
    "early-hints": answer(HTML, status=b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK"),
    "any-type": answer(b"Content-Type: */*"),
    "unknown-type": answer(b"Content-Type: application/unknown"),
    "word-for-type": answer(b"Content-Type: html"),
    "two-types": answer(b"Content-Type: text/plain", HTML),
    "chunks": chunked(b"%X ;a=b\r\n%s\r\n0\r\nX-Trailer: t\r\n\r\nmore" % (len(PAGE), PAGE)),
    "chunks-and-length": answer(
        HTML,
        b"Content-Length: 5",
        b"Transfer-Encoding: chunked",
        body=b"%x\n%s\n0\n\n" % (len(PAGE), PAGE),
    ),
    "reset-after-the-end": answer(HTML, length(), reset=True),
    "whole-206": partial(PAGE),
    "charset-for-coding": coded("UTF-8", PAGE),
    "two-codings": coded("br, gzip", gzip.compress(CODINGS["br"](PAGE))),
    "gzip-without-trailer": coded("gzip", gzip.compress(PAGE)[:-8]),
    "two-zstd-frames": coded("zstd", zstd.compress(PAGE[:HALF]) + zstd.compress(PAGE[HALF:])),
    **{f"{name}-whole": coded(name, pack(PAGE)) for name, pack in CODINGS.items()},
    **{f"{name}-padded": coded(name, CODINGS[name](PAGE) + b"\r\n") for name in ("gzip", "br")},
}
DAMAGED = {
    "lengths-differ": answer(HTML, length(), b"Content-Length: 5"),
    "short": answer(HTML, length(), body=PAGE[:HALF]),
    "reset": answer(HTML, body=PAGE[:HALF], reset=True),
    "no-last-chunk": chunked(b"%x\r\n%s\r\n" % (HALF, PAGE[:HALF])),
    "bad-chunk": chunked(b"%x\r\n%s\r\n0\r\n\r\n" % (HALF, PAGE)),
    "part": partial(PAGE[:HALF]),
    "unknown-coding": coded("compress", b"\x1f\x9d\x90" + raw_deflate(PAGE)),
    "transfer-coding": answer(HTML, b"Transfer-Encoding: compress", body=raw_deflate(PAGE)),
    "not-gzip": coded("gzip", PAGE),
    "huge-headers": answer(HTML, *(b"X-%d: %s" % (n, b"p" * 1000) for n in range(300))),
    **{f"{name}-cut": coded(name, pack(PAGE)[:-9000]) for name, pack in CODINGS.items()},
}


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=headless_chromium(),
            args=["--disable-background-networking", "--host-resolver-rules=MAP * 127.0.0.1"],
        )
        yield browser.new_page()
        browser.close()


def shows_the_whole_page(tab, url):
    try:
        tab.goto("about:blank")
        tab.goto(url, wait_until="commit")
        tab.wait_for_function("document.body?.lastChild?.textContent && true", timeout=5000)
        tab.wait_for_function("document.readyState != 'loading'", timeout=5000)
        return tab.evaluate("document.querySelector('p')?.textContent") == f"{WORDS} THE-END"
    except BrowserError:
        return False


def test_a_page_is_a_success_just_when_chromium_shows_it_whole(site, chromium):
    urls = {name: site.add(f"/{name}", route) for name, route in (WHOLE | DAMAGED).items()}
    records = crawl(list(urls.values()), "--formats", "html_parser", "-s", "RETRY_TIMES=0")
    ours = {name: outcome(records[url]) for name, url in urls.items()}
    theirs = {name: shows_the_whole_page(chromium, url) for name, url in urls.items()}
    assert theirs == {name: name in WHOLE for name in urls}
    assert ours == {name: "ok" if is_whole else "connection" for name, is_whole in theirs.items()}
    texts = {records[urls[name]]["html_parser"]["text"] for name in WHOLE}
    assert texts == {f"New tide tables {WORDS} THE-END"}


def test_tls_changes_none_of_that(tmp_path):
    authority = Authority(tmp_path)
    routes = WHOLE | DAMAGED | {"large": answer(HTML, body=b" " * 2_500_000 + PAGE)}
    with Site(tls=authority.context()) as site:
        urls = {name: site.add(f"/{name}", route) for name, route in routes.items()}
        options = ("--formats", "html_parser", "-s", "RETRY_TIMES=0")
        records = crawl(list(urls.values()), *options, env=authority.env)
    failed = {name: outcome(records[url]) for name, url in urls.items() if records[url]["error"]}
    assert failed == dict.fromkeys(DAMAGED, "connection")
    assert records[urls["large"]]["html_parser"]["text"].endswith("THE-END")


def in_two_steps(first, rest, *headers):
    """The length is that of `first`, and the connection stays open."""

    def route(handler):
        handler.wfile.write(b"\r\n".join([b"HTTP/1.1 200 OK", HTML, length(first), *headers]))
        handler.wfile.write(b"\r\n\r\n" + first)
        time.sleep(0.05)
        handler.wfile.write(rest)

    return route


def with_close_notify(route):
    def politely(handler):
        route(handler)
        if hasattr(handler.connection, "unwrap"):
            handler.connection.unwrap()

    return politely


SMALL = article().encode()
UNCLOSED = PAGE.removesuffix(b"</body></html>")
GZIP = b"Content-Encoding: gzip"
MEMBERS = gzip.compress(PAGE[:HALF]), gzip.compress(PAGE[HALF:])
HALVES = {
    "rest-follows": answer(HTML, length(PAGE[:HALF])),
    "rest-follows-later": in_two_steps(PAGE[:HALF], PAGE[HALF:]),
    "all-follows-later": in_two_steps(b"", PAGE),
    "rest-of-plain-page": answer(HTML, length(b"<p>One."), body=b"<p>One.\n<p>Two."),
    "rest-of-gzip": answer(HTML, GZIP, b"Content-Length: 9000", body=gzip.compress(PAGE)),
    "next-gzip-member": answer(HTML, GZIP, length(MEMBERS[0]), body=b"".join(MEMBERS)),
    "no-length": answer(HTML, body=PAGE[:HALF]),
    "no-length-nor-type": answer(body=PAGE[:HALF]),
    "no-length-polite": with_close_notify(answer(HTML, body=PAGE[:HALF])),
    "no-length-small": answer(HTML, body=SMALL[: SMALL.index(b"aground") + 3]),
    "no-length-gzip": answer(HTML, GZIP, body=gzip.compress(PAGE)[:9000]),
    "in-a-tag": answer(HTML, body=b'<p>See <a href="/tab'),
    "in-a-script": answer(HTML, body=b'<p>Hello.<script>write("</html>");' + b" " * 300),
    "between-paragraphs": answer(HTML, body=b"<main>" + b"<p>High water at six.</p>\n" * 200),
}
UNUSUAL = {
    "no-length": answer(HTML),
    "no-length-polite": with_close_notify(answer(HTML)),
    "no-closing-tags": answer(HTML, body=b"<html><title>Tides</title><body><div><p>High water"),
    "only-the-head-closed": answer(HTML, body=SMALL.partition(b"</p>")[0]),
    "no-last-tags": answer(HTML, body=UNCLOSED),
    "long-and-bare": answer(HTML, body=b"<p>High water at six.\n" * 200),
    "comment-after-the-end": answer(HTML, body=PAGE + b"<!-- %s -->" % (b"cached " * 99)),
    "utf-16": answer(HTML, body=PAGE.decode().encode("utf-16")),
    "whole-gzip-stream": answer(HTML, GZIP, body=gzip.compress(PAGE[:HALF])),
    "newline-after-length": answer(HTML, length(b"<p>High water"), body=b"<p>High water\r\n"),
    "newline-later": in_two_steps(PAGE[:HALF], b"\n"),
    "length-in-characters": answer(HTML, length(PAGE[:-10])),
    "farewell-after-length": in_two_steps(PAGE[:HALF], b"HTTP/1.1 408 Request Timeout\r\n\r\n"),
    "true-length": in_two_steps(PAGE[:HALF], b""),
}


@pytest.mark.parametrize("is_secure", [False, True])
def test_half_a_page_is_a_failure_though_its_server_says_nothing(tmp_path, is_secure):
    """Chromium shows these halves without a word, so here it is no guide."""
    authority = Authority(tmp_path)
    routes = {f"/half/{name}": route for name, route in HALVES.items()}
    routes |= {f"/whole/{name}": route for name, route in UNUSUAL.items()}
    with Site(tls=authority.context() if is_secure else None) as site:
        urls = {path: site.add(path, route) for path, route in routes.items()}
        options = ("-s", "RETRY_TIMES=0", "-s", "ROBOTSTXT_OBEY=0", "--formats", "html_parser")
        options += ("-s", f"CONCURRENT_REQUESTS_PER_DOMAIN={len(urls)}")  # a connection each
        records = crawl(list(urls.values()), *options, env=authority.env)
    assert {path: outcome(records[url]) for path, url in urls.items()} == {
        path: "connection" if "/half/" in path else "ok" for path in urls
    }


def test_chunks_give_the_same_content_however_they_arrive():
    generator = random.Random(4)
    for _ in range(200):
        parts = [generator.randbytes(generator.randrange(1, 40)) for _ in range(5)]
        end = generator.choice([b"\r\n", b"\n"])
        body = b"".join(b"%x;a=b%s%s%s" % (len(part), end, part, end) for part in parts)
        body += b"0%sX-A: b%s%smore" % (end, end, end)
        decoder, step = ChunkDecoder(), generator.randrange(1, 60)
        pieces = (decoder.decode(body[at : at + step]) for at in range(0, len(body), step))
        assert b"".join(piece for some in pieces for piece in some) == b"".join(parts)
        assert (decoder.is_finished, decoder.unused) == (True, b"more")


def test_a_head_is_read_however_it_arrives(site):
    def bytewise(head):
        def route(handler):
            handler.close_connection = True
            handler.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for byte in head:
                handler.wfile.write(bytes([byte]))
                time.sleep(0.005)
            handler.wfile.write(article("Whole").encode())

        return route

    heads = [
        end.join([b"HTTP/1.1 200 OK", *fields, b"", b""])
        for end in (b"\r\n", b"\n")
        for fields in ([], [HTML, b"X-A: b"])
    ]
    records = crawl([site.add(f"/{n}", bytewise(head)) for n, head in enumerate(heads)])
    assert [record["html_parser"]["title"] for record in records.values()] == ["Whole"] * 4


def test_endless_hints_or_trailers_are_refused_at_the_limit_on_headers(site):
    def endless(start, again):
        def route(handler):
            handler.close_connection = True
            handler.wfile.write(start)
            while not handler.server.closing.is_set():
                handler.wfile.write(again * 1000)

        return route

    chunks = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n0\r\n"
    urls = [
        site.add("/hints", endless(b"", b"HTTP/1.1 103 Early Hints\r\n\r\n")),
        site.add("/trailers", endless(chunks, b"X-A: b\r\n")),
    ]
    records = crawl(urls, "-s", "RETRY_TIMES=0", "--timeout", "60")
    assert [outcome(records[url]) for url in urls] == ["connection", "connection"]


def test_redirects_and_refreshes_end_where_chromium_ends(site, chromium):
    def refresh(content, before="", **headers):
        return reply(f'{before}<meta http-equiv="Refresh" content="{content}">', **headers)

    def gate(handler):
        handler.answer(article("Arrived" if "key=1" in (handler.headers["Cookie"] or "") else "No"))

    site.default = reply(article("Arrived"))
    site.add("/gate", gate)
    arrived = "<title>Arrived</title>"
    routes = [
        refresh("0; url=/gate", Set_Cookie="key=1; Path=/"),
        reply("Wait", Refresh="0; url=/end?a[]=1|2"),
        reply("Wait", Refresh="0;/end"),
        refresh("0;URL='end'", "<base href=/elsewhere/>"),
        refresh("0, url = end", f"<style>{' ' * 40_000}</style>"),
        refresh("0; url=/end", "<meta http-equiv=refresh content=600>"),
        refresh("0; url=/end", f"{arrived}<noscript>"),
        refresh("soon; url=/end", arrived),
        reply(arrived, Refresh="600; url=/end"),
        redirect("/end?a[]=1|2&b={c}^`"),
        redirect("\\end/../the end?q=é".encode().decode("latin-1")),
        redirect("/end?"),
    ]
    urls = [site.add(f"/start/{n}", route) for n, route in enumerate(routes)]
    urls.append(site.url + "/listed?a[]=1|2&b={c}^`%zz")
    records = crawl(urls, "--formats", "html_parser")
    asked_by_us, theirs = {hit.path for hit in site.hits}, {}
    site.hits.clear()
    for url in urls:
        chromium.goto(url, wait_until="commit")
        chromium.wait_for_function("document.title == 'Arrived'")
        theirs[url] = chromium.url
    assert {url: record["fetch"]["final_url"] for url, record in records.items()} == theirs
    assert {record["html_parser"]["title"] for record in records.values()} == {"Arrived"}
    assert asked_by_us - {"/robots.txt"} == {hit.path for hit in site.hits} - {"/favicon.ico"}


def test_a_users_cookie_goes_along_with_the_sites_and_not_to_another_host(site):
    elsewhere = f"http://127-0-0-1.test:{site.port}/elsewhere"
    site.add("/second", redirect(elsewhere))
    url = site.add("/first", redirect("/second", Set_Cookie="b=new"))
    crawl([url], "-s", 'DEFAULT_REQUEST_HEADERS={"Cookie": "a=1; b=old"}')
    assert site.hits_on("/second")[0].headers["Cookie"] == "a=1; b=new"
    assert "b=new" not in (site.hits_on("/elsewhere")[0].headers["Cookie"] or "")


@pytest.mark.filterwarnings("error")
def test_a_requests_own_cookie_is_put_back_without_a_warning():
    middleware = RedirectCookiesMiddleware()
    request = Request("http://example.com/", headers={"Cookie": "a=1"})
    middleware.process_response(request, Response(request.url, headers={"Set-Cookie": "b=2"}))
    middleware.process_request(request)
    assert request.headers["Cookie"] == b"a=1; b=2"
    middleware.process_response(request, Response(request.url))
    assert request.headers["Cookie"] == b"a=1"


@pytest.mark.parametrize("name", CODINGS)
def test_any_cut_of_a_coded_body_is_refused_or_loses_nothing(name):
    generator = random.Random(2)
    content = WORDS.encode() + b" " * 1_000_000
    packed = CODINGS[name](content)
    assert decode_body(packed, name, len(content)) == content
    with pytest.raises(BodyTooLarge):
        decode_body(packed, name, len(content) - 1)
    for size in (*range(1, 20), *generator.sample(range(20, len(packed) - 9), 20)):
        with pytest.raises(DamagedBody):
            decode_body(packed[:size], name)


def test_every_member_of_a_gzip_body_is_read():
    """Chromium stops after the first, but the format allows any number."""
    members = [gzip.compress(part) for part in re.findall(b"(?s).{1,999}", PAGE)]
    assert decode_body(b"".join(members), "gzip") == PAGE
    for cut in (1, 5, 20):
        with pytest.raises(DamagedBody):
            decode_body(members[0] + members[1][:cut], "gzip")


@pytest.mark.parametrize("farewell", [b"", b"HTTP/1.1 408 Request Timeout\r\n\r\n"])
def test_a_connection_that_the_site_has_given_up_on_costs_no_attempt(site, farewell):
    def once_a_connection(handler):
        if vars(handler).setdefault("first_path", handler.path) == handler.path:
            return handler.answer(article())
        handler.close_connection = True
        return handler.wfile.write(farewell)

    site.default = once_a_connection
    records = crawl([f"{site.url}/{n}" for n in range(20)], "-s", "RETRY_TIMES=0")
    assert {outcome(record) for record in records.values()} == {"ok"}
    assert len(site.hits) > 21


def test_a_low_limit_on_open_files_only_slows_a_crawl():
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    with Site() as site:
        site.default = SlowArticle(0.05)
        hosts = ["_".join(["127-0-0-1", f"127-0-1-{n}"]) for n in range(150)]
        urls = [f"http://{host}.test:{site.port}/" for host in hosts]
        records = crawl(urls, "--formats", "html_parser", "-s", "RETRY_TIMES=0", preexec_fn=limit)
    assert {outcome(record) for record in records.values()} == {"ok"}
