"""Each secret reaches its own origin, and no other origin and no output."""

import gzip
import json
import sqlite3
import sys
import zlib
from base64 import b64encode
from contextlib import ExitStack, closing, suppress

import psutil
import pyarrow.parquet as pq
import pytest
from redis import Redis

from htmlparse_spiders import extract
from tests.support.api import Api
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    assert_fails,
    crawl,
    htmlparse,
    outcome,
    read_records,
    run,
    scrapy_crawl,
    start,
)
from tests.support.servers import (
    SENTENCES,
    Site,
    article,
    basic,
    behind,
    hang,
    redirect,
    reply,
    wait_until,
)

WAYS = "url row feed header default defaultcookie jar renewed netrc miswritten hop caller"
SECRET = {way: f"zq{way}secret{number}x" for number, way in enumerate(WAYS.split())}
XML = {"Content_Type": "application/xml"}


def with_user(url, user):
    return url.replace("//", f"//{user}@", 1)


def spellings(secret):
    """Base64 has three, by where in a longer text the secret starts."""
    yield secret.encode()
    for shift in range(3):
        yield b64encode(b"." * shift + secret.encode())[4:-4]


def leaks(contents):
    return {
        (name, way)
        for name, content in contents.items()
        for way, secret in SECRET.items()
        if any(spelling in content for spelling in spellings(secret))
    }


def inflated(values):
    for value in values:
        with suppress(zlib.error, TypeError):
            yield zlib.decompress(value)


def contents_of(folder):
    """Each file's name and bytes, with all that is compressed in it."""
    contents = {}
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        parts = [path.name.encode(), raw := path.read_bytes()]
        if path.suffix == ".gz":
            parts.append(gzip.decompress(raw))
        elif path.suffix == ".parquet":
            parts.append(repr(pq.read_table(path).to_pylist()).encode())
        elif path.suffix == ".db":
            with closing(sqlite3.connect(path)) as database:
                for (table,) in database.execute(
                    "SELECT name FROM sqlite_master WHERE type='table'"
                ):
                    for row in database.execute(f"SELECT * FROM {table}"):
                        parts += inflated(row)
        contents[str(path.relative_to(folder))] = b"\n".join(parts)
    return contents


def seen_by(site):
    return {"headers": "".join(str(hit.headers) + hit.path for hit in site.hits).encode()}


class World:
    """Sites that each need their secret, and lead in every way to a stranger."""

    def __init__(self, stack, folder):
        self.stranger = stack.enter_context(Site("127.0.0.3"))
        self.neighbour = stack.enter_context(Site())  # the same host as `by_url`, on another port
        self.by_url, self.by_netrc = (
            stack.enter_context(Site()),
            stack.enter_context(Site("127.0.0.4")),
        )
        self.by_cookie = stack.enter_context(Site("127.0.0.5"))
        self._fill(self.by_url, "Authorization", basic(f"ann:{SECRET['url']}"))
        self._fill(self.by_netrc, "Authorization", basic(f"bob:{SECRET['netrc']}"))
        self._fill(self.by_cookie, "Cookie", "sid=zq")
        (folder / "netrc").write_text(
            f"machine 127.0.0.4 login bob password {SECRET['netrc']}\n"
            f"machine 127.0.0.1 login ann password {SECRET['url']}\n"
        )
        (folder / "cookies.txt").write_text(f"127.0.0.5\tFALSE\t/\tFALSE\t0\tsid\t{SECRET['jar']}")
        start = with_user(self.by_url.url, f"ann:{SECRET['url']}")
        row = with_user(f"{self.by_url.url}/row/", f"cy:{SECRET['row']}")
        self.by_url.add("/row/", behind(basic(f"cy:{SECRET['row']}"), article()))
        rows = [
            f"{start}/docs/,{start}/docs/,see {start}/docs/a,{start}/docs/",
            f"{row},,{row},",
            f"{self.by_netrc.url}/docs/,,,",
            f"{self.by_cookie.url}/docs/,,,",
            f"{with_user(self.by_url.url, 'ann:/#' + SECRET['miswritten'])}/,,,",
            f"ann:{SECRET['miswritten']}@127.0.0.1/docs/,,,",
            f"look at {start}/docs/,,,",
            f"{start}/to-hop,,,",
        ]
        (folder / "list.csv").write_text("\n".join(["url,id,note,base_url", *rows]))
        self.feed = with_user(f"{self.by_url.url}/feed.xml", f"ann:{SECRET['url']}")
        defaults = {"X-Auth": SECRET["default"], "Cookie": f"own={SECRET['defaultcookie']}"}
        self.login = (
            *("--header", f"X-Team: {SECRET['header']}", "--allow-network", "127.0.0.0/29"),
            *("--cookies", folder / "cookies.txt", "--netrc", folder / "netrc"),
            *(
                "-s",
                f"DEFAULT_REQUEST_HEADERS={json.dumps(defaults)}",
                "-v",
                "-s",
                "LOG_LEVEL=DEBUG",
            ),
        )

    def _fill(self, site, header, value):
        def chapter(handler):
            echo = {"X_Seen": handler.headers["X-Team"], "X_Session": handler.headers["Cookie"]}
            renewal = f"sid={SECRET['renewed']}; Path=/" if site is self.by_cookie else None
            handler.answer(article("A"), ETag='"1"', Set_Cookie=renewal, **echo)

        links = " ".join(f"<a href={name}>{name}</a>" for name in ("a", "gone", "away", "next"))
        places = ("/docs/b", f"{self.stranger.url}/entry", f"{self.neighbour.url}/entry")
        places += (with_user(f"{site.url}/episode", f"pod:{SECRET['feed']}"),)
        items = "".join(f"<item><link>{url}</link></item>" for url in places)
        announced = f"<link rel=alternate type=application/rss+xml href={self.stranger.url}/rss>"
        routes = {
            "/docs/": article("Docs", f"{SENTENCES} {links} <img src=map.png>", announced),
            "/docs/a": chapter,
            "/docs/b": article("B"),
            "/docs/gone": reply("", 404),
            "/docs/away": redirect(f"{self.stranger.url}/away"),
            "/docs/next": reply(article(), Refresh=f"0; url={self.neighbour.url}/next"),
            "/to-hop": redirect(with_user(f"{site.url}/hop", f"hop:{SECRET['hop']}")),
            "/feed.xml": reply(f"<rss><channel>{items}</channel></rss>", **XML),
            "/robots.txt": redirect(f"{self.stranger.url}/rules"),
        }
        site.routes |= {path: behind(value, route, header) for path, route in routes.items()}
        site.add("/episode", behind(basic(f"pod:{SECRET['feed']}"), article("Episode")))
        site.add("/hop", behind(basic(f"hop:{SECRET['hop']}"), article("Hop")))
        self.stranger.add("/rules", reply(f"Sitemap: {self.stranger.url}/map.xml"))

    def assert_kept(self, contents):
        # A WARC file keeps a body as it came, and this password is in the text of the feed.
        assert leaks(contents) <= {("a.warc.gz", "feed")}
        assert leaks(seen_by(self.stranger)) == leaks(seen_by(self.neighbour)) == set()
        assert {"/away", "/entry", "/rules"} <= {hit.path for hit in self.stranger.hits}
        assert {"/next", "/entry"} <= {hit.path for hit in self.neighbour.hits}
        everyone = {"header", "default", "defaultcookie"}
        for site, own in ((self.by_netrc, "netrc"), (self.by_cookie, "jar")):
            # Those two come from the site itself.
            seen = {way for _, way in leaks(seen_by(site))} - {"feed", "renewed"}
            assert seen == everyone | {own}


@pytest.fixture
def world(tmp_path):
    (tmp_path / "out").mkdir()
    with ExitStack() as stack:
        yield World(stack, tmp_path)


def test_no_output_and_no_stranger_gets_a_secret(world, tmp_path):
    out, printed = tmp_path / "out", {}
    inputs = (tmp_path / "list.csv", "--feed", world.feed, *world.login)
    formats = "parse,html_parser,markdown,details,structured,html"
    for number, command in enumerate(
        (
            (
                *("crawl", *inputs, "--follow", "--formats", formats, "-o", "a.jsonl"),
                *("--state", "state.db", "--warc", "a.warc.gz", "--summary", "summary.json"),
                *("--output-dir", "files", "--front-matter", "-s", "HTTPCACHE_ENABLED=1"),
                *("-s", f"HTTPCACHE_DIR={tmp_path / 'cache'}"),
            ),
            ("crawl", *inputs, "--discover", "-o", "b.csv", "--state", "b.db"),
            ("report", "a.jsonl", "--summary", "summary.json"),
            ("export", "a.jsonl", "-o", "a.parquet"),
        )
    ):
        result = htmlparse(*command, cwd=out)
        assert result.returncode == 0, result.stderr
        printed[f"command {number}"] = (result.stdout + result.stderr).encode()
    contents = contents_of(out)
    assert {"a.jsonl.links", "a.report.html", "a.warc.gz", "state.db"} <= contents.keys()
    asked = {path: path.read_bytes() for path in tmp_path.glob("cache/**/request_headers")}
    assert asked
    world.assert_kept(contents | printed | asked)
    assert world.stranger.hits_on("/rss")
    records = read_records((out / "a.jsonl").read_text())
    worked = {record["url"] for record in records if outcome(record) == "ok"}
    for site in (world.by_url, world.by_netrc, world.by_cookie):
        assert {f"{site.url}/docs/", f"{site.url}/docs/a"} <= worked
    assert {
        world.by_url.url + path for path in ("/row/", "/docs/b", "/episode", "/to-hop")
    } <= worked
    assert [outcome(record) for record in records].count("invalid_url") == 3


def test_redis_gets_no_secret_and_each_worker_brings_its_own(world, redis, tmp_path):
    added = redis.queue(
        "add", tmp_path / "list.csv", "--feed", world.feed, "--follow", *world.login
    )
    assert "give each worker --netrc" in added.stderr
    client = Redis(port=redis.port)
    # The first worker stops early, so the second meets links whose start URLs it never saw.
    runs = [redis.queue("work", *world.login, "-s", "CLOSESPIDER_ITEMCOUNT=5")]
    runs += [added, redis.queue("work", *world.login), export := redis.queue("export")]
    stored = inflated(client.hvals("htmlparse:queue:q:records"))
    contents = contents_of(tmp_path / "appendonlydir") | {"records": b"".join(stored)}
    assert b"/docs/a" in b"".join(contents.values())
    world.assert_kept(contents | {n: (r.stdout + r.stderr).encode() for n, r in enumerate(runs)})
    worked = {record["url"] for record in read_records(export.stdout) if outcome(record) == "ok"}
    for site in (world.by_url, world.by_netrc, world.by_cookie):
        assert f"{site.url}/docs/a" in worked
        assert site.hits_on("/docs/a")[0].headers["X-Team"] == SECRET["header"]


def test_the_search_finds_a_secret_in_base64():
    for user in ("a", "an", "ann"):
        assert leaks({"it": basic(f"{user}:{SECRET['url']}").encode()}) == {("it", "url")}


def test_a_server_keeps_each_callers_password_apart_and_its_own_headers_to_itself(site, tmp_path):
    page = article(body=f"{SENTENCES} <a href=a>On</a>")
    url = site.add("/own", behind(basic(f"ann:{SECRET['caller']}"), page))
    header = ("--header", f"X-Team: {SECRET['header']}")
    assert_fails(
        htmlparse("serve", *header, env={"HTMLPARSE_HOME": str(tmp_path)}), "--login-origin"
    )
    with Site() as named, Api(tmp_path, *header, "--login-origin", named.url) as api:
        key, secret_url = api.new_key(), with_user(url, f"ann:{SECRET['caller']}")
        answers = [api.parse(key, url=secret_url, jobId="1"), api.html_parser(key, url=secret_url)]
        assert [answer.status_code for answer in answers] == [200, 200]
        assert api.parse(key, url=url).json().get("data", {}).get("hasPrimaryContent") is not True
        api.parse(key, url=named.url)
    assert site.hits[-1].headers["Authorization"] is None
    assert [hit.headers["X-Team"] for hit in site.hits + named.hits] == [None] * 3 + [
        SECRET["header"]
    ]
    said = {"answers": b"".join(a.content for a in answers), "log": api.output.encode()}
    assert leaks(contents_of(tmp_path) | said) == set()


def test_a_job_logs_in_and_ps_does_not_show_how(site, tmp_path):
    url = with_user(site.add("/slow", hang), f"ann:{SECRET['url']}")
    job = f'inputs = ["{url}"]\nallow_network = "127.0.0.1"\nheader.X-Team = "{SECRET["header"]}"'
    (tmp_path / "jobs.toml").write_text(f"[jobs.a]\n{job}")
    with start(*HTMLPARSE, "schedule", "jobs.toml", "--once", "a", cwd=tmp_path) as process:
        [hit] = wait_until(lambda: site.hits_on("/slow") or process.poll())
        children = psutil.Process(process.pid).children(recursive=True)
        shown = " ".join(word for child in children for word in child.cmdline())
        site.add("/slow", article())
        site.closing.set()
    assert {way for _, way in leaks({"": str(hit.headers).encode()})} == {"url", "header"}
    assert "crawl" in shown and leaks({"ps": shown.encode()}) == set()


def test_python_scrapy_and_read_take_headers(site):
    url = site.add("/page", behind("t0ken", article(), "X-Key"))
    call = f"crawl({url!r}, header={{'X-Key': 't0ken'}}, allow_network='127.0.0.1')"
    script = f"from htmlparse_spiders import crawl; print([r['error'] for r in {call}])"
    assert run(sys.executable, "-c", script).stdout == "[None]\n"
    setting = ("-s", 'HTMLPARSE_HEADERS={"X-Key": "t0ken"}')
    [record] = read_records(scrapy_crawl("-a", f"urls={url}", *setting, "-o", "-:jsonl").stdout)
    assert outcome(record) == "ok"
    assert "outer bank" in htmlparse("read", url, *ALLOW, "--header", "X-Key: t0ken").stdout


def test_two_users_of_one_url_each_get_their_page(site):
    url = site.add("/me", lambda handler: handler.answer(article(handler.headers["Authorization"])))
    result = htmlparse("crawl", with_user(url, "ann:a"), with_user(url, "bob:b"), *ALLOW)
    titles = {record["html_parser"]["title"] for record in read_records(result.stdout)}
    assert titles == {basic("ann:a"), basic("bob:b")}


def test_a_redirect_gets_the_headers_only_where_any_row_lists_its_origin(site):
    with Site() as late, Site() as unlisted:
        unlisted.add("/in", reply("", 401))
        urls = [site.add("/1", redirect(f"{late.url}/in")), *(f"row {n}" for n in range(300))]
        urls += [site.add("/2", redirect(f"{unlisted.url}/in")), f"{late.url}/last"]
        header = ("--header", "Authorization: Bearer t0ken", "--formats", "html")
        result = htmlparse("crawl", "-", *ALLOW, *header, input="\n".join(urls))
    assert late.hits_on("/in")[0].headers["Authorization"] == "Bearer t0ken"
    assert unlisted.hits_on("/in")[0].headers["Authorization"] is None
    assert f"redirects to {unlisted.url}, which did not get your log-in" in result.stderr


def test_authorization_among_the_default_headers_stays_behind_and_the_others_go_on(site):
    with Site() as other:
        defaults = json.dumps({"authorization": "Bearer t0ken", "Accept-Language": "de"})
        crawl([site.add("/go", redirect(other.url))], "-s", f"DEFAULT_REQUEST_HEADERS={defaults}")
    assert {hit.headers["Authorization"] for hit in site.hits} == {"Bearer t0ken"}
    assert {(h.headers["Authorization"], h.headers["Accept-Language"]) for h in other.hits} == {
        (None, "de")
    }


def test_extract_writes_no_password():
    url, page = f"https://ann:{SECRET['url']}@example.com/", article(body="<a href=a>On</a>")
    for given in ({"url": url}, {"url": url, "status": 200}, {"base_url": url}):
        text = json.dumps(extract(page, **given))
        assert "https://example.com/a" in text and leaks({"": text.encode()}) == set()
