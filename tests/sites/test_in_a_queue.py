import time

from tests.sites.linked import build, by_path, page, tree
from tests.sites.test_feeds import RSS, rss, urlset
from tests.support.commands import ALLOW, HTMLPARSE, outcome, start
from tests.support.servers import Site, redirect, reply, wait_until

FORMATS = ("--formats", "html_parser")


def through(redis, site, *arguments):
    for action in (("add", *arguments, *FORMATS), ("work",)):
        result = redis.queue(*action, *ALLOW)
        assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    return by_path(site, redis.exported())


def test_workers_share_a_site_and_one_may_die(site, redis):
    build(site, tree(200), lambda body: lambda h: time.sleep(0.02) or h.answer(body))
    pages = set(site.routes)
    site.add("/199", page("Last", "index.html", "old", "missing", "5#top", "x.png"))
    site.routes["/index.html"] = site.routes["/"]
    site.add("/old", redirect("/7", 301))
    redis.queue("add", site.url + "/", "--follow", *FORMATS)
    work = (*HTMLPARSE, "queue", "work", "q", *ALLOW, "-s", "HTMLPARSE_QUEUE_LEASE=2")
    with start(*work, "--timeout", "2", env=redis.env) as one, start(*work, env=redis.env) as two:
        wait_until(lambda: len(site.hits) > 60)
        one.kill()
        assert two.wait() == 0
    records = by_path(site, redis.exported())
    assert set(records) == pages | {"/missing"}
    assert records["/missing"]["origin"]["from"] == site.url + "/199"


def test_max_pages_holds_and_the_status_says_so(site, redis):
    build(site, tree(200))
    assert len(through(redis, site, site.url + "/", "--follow", "--max-pages", "20")) == 20
    assert len(site.hits) < 50
    assert set(redis.status()["limits"]) == {"max_pages"}


def test_a_shorter_way_that_is_found_late_still_counts(site, redis):
    build(site, {"/": ["slow", "a"], "/a": ["b"], "/b": ["c"], "/c": ["d"], "/d": ["e"]})
    site.add("/slow", lambda handler: time.sleep(1.5) or handler.answer(page("Slow", "c")))
    records = through(redis, site, site.url + "/", "--follow", "--max-depth", "3")
    assert set(records) == set(site.routes)
    assert redis.status()["limits"]["max_depth"]["links"] == 1


def test_a_trap_ends(site, redis):
    site.default = lambda handler: handler.answer(page(handler.path, "loop/"))
    assert len(through(redis, site, site.url + "/", "--follow")) == 4


def test_a_worker_reads_the_rows_that_are_feeds(site, redis, tmp_path):
    child = "<sitemap><loc>/{}</loc></sitemap>"
    site.add("/maps", f"<sitemapindex>{child.format('one')}{child.format('lost')}</sitemapindex>")
    site.add("/one", urlset(("/b", ""), ("/old", "<lastmod>2020</lastmod>")))
    site.add("/lost", reply("", 404))
    site.add("/feed.xml", reply(rss("/a?utm_id=1"), **RSS))
    rows = [f"{site.url}{path},{path}" for path in ("/maps", "/feed.xml", "/page/feed")]
    (tmp_path / "list.csv").write_text("\n".join(["url,row", *rows]))
    records = through(redis, site, tmp_path / "list.csv", "--since", "2024-01-01")
    assert {path: (r["input"]["row"], outcome(r)) for path, r in records.items()} == {
        "/a": ("/feed.xml", "ok"),
        "/b": ("/maps", "ok"),
        "/lost": ("/maps", "http_status"),
        "/page/feed": ("/page/feed", "ok"),
    }


def test_discovery_fills_a_queue(site, redis):
    site.add("/feed", rss("<link>/a</link><title>Tides</title>"))
    with Site() as bare:
        records = through(redis, site, site.url, bare.url, "--discover")
    assert {path: outcome(r) for path, r in records.items()} == {
        "/a": "ok",
        bare.url: "invalid_url",
    }
    assert records["/a"]["origin"]["title"] == "Tides"
