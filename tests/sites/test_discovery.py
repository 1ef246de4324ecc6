import pytest

from tests.sites.linked import GONE, build, page
from tests.sites.test_feeds import rss, urlset
from tests.sites.test_in_a_queue import through
from tests.support.commands import ALLOW, htmlparse, read_records
from tests.support.servers import Site, article, free_port, reply


def alternate(href, title="", kind="application/rss+xml"):
    return f'<link rel="alternate" type="{kind}" title="{title}" href="{href}">'


@pytest.fixture
def discover(site, run):
    build(site, {f"/{name}": [] for name in ("", "a", "b", "c")})
    return lambda *options, path="": run(site.url + path, "--discover", *options)


def test_a_sites_feeds_and_sitemaps_are_read_and_its_comments_are_not(site, discover):
    head = alternate("/posts", "No Comments » Feed") + alternate("/comments/feed/")
    head += alternate("/x", "Blog » Comments Feed") + alternate(
        "/wp-json/1", "JSON", "application/json"
    )
    site.add("/", page("Home", head=head))
    site.add("/posts", rss("<link>/a</link><title>From the feed</title>"))
    site.add("/robots.txt", f"User-agent: *\r\nDisallow:\r\nsitemap : {site.url}/maps # all\r\n")
    child = "<sitemap><loc>/{}</loc><lastmod>{}</lastmod></sitemap>"
    children = child.format("new", "2024-04") + child.format("old", "2023")
    site.add("/maps", f"<sitemapindex>{children}</sitemapindex>")
    site.add("/new", urlset(("/a", ""), ("/b", "")))
    records = discover("--since", "2024-03-05").records
    assert {path: r["origin"]["via"] for path, r in records.items()} == {
        "/a": "feed",
        "/b": "sitemap",
    }
    wanted = {"/", "/robots.txt", "/posts", "/maps", "/new", "/a", "/b"}
    assert {hit.path for hit in site.hits} == wanted


def test_the_usual_addresses_come_last_even_behind_a_wall_or_a_soft_404(site, discover):
    site.default = reply(article("Not found"))
    site.add("/", reply("", 403))
    site.add("/rss.xml", rss("/a"))
    site.add("/atom.xml", rss("/c"))
    site.add("/sitemap_index.xml", urlset(("/b", "")))
    assert discover().outcomes == {"/a": "ok", "/b": "ok"}


def test_an_announced_feed_that_is_broken_has_its_record_and_the_search_goes_on(site, discover):
    site.add("/", reply(article(), Link='</lost>; rel="alternate"; type="application/atom+xml"'))
    site.add("/sitemap.xml", urlset(("/a", "")))
    assert discover().outcomes == {"/lost": "http_status", "/a": "ok"}


def test_one_blog_of_a_host_does_not_get_the_hosts_sitemaps(site, discover):
    site.add("/ann", page("Ann", head=alternate("/feeds/ann")))
    site.add("/feeds/ann", rss("/a"))
    site.add("/robots.txt", "Sitemap: /everyone")
    assert discover(path="/ann").outcomes == {"/a": "ok"}


def test_a_site_with_nothing_to_find_says_so_and_one_that_is_down_says_that(site, run, tmp_path):
    build(site, {"/": []})
    site.add("/sitemap.xml", "<urlset/>")
    with Site() as old, Site() as feed_only:
        old.add("/feed", rss("<link>/a</link><pubDate>Mon, 01 Jan 2018 10:00:00 GMT</pubDate>"))
        feed = feed_only.add("/latest", rss("/a"))
        down = f"http://127.0.0.1:{free_port()}"
        rows = [f"{url},{n}" for n, url in enumerate((site.url, down, old.url, feed))]
        (tmp_path / "sites.csv").write_text("\n".join(["site,rank", *rows]))
        crawl = run(tmp_path / "sites.csv", "--discover", "--since", "7d", "--url-column", "site")
    assert crawl.outcomes == {"": "invalid_url", down: "connection", feed_only.url + "/a": "ok"}
    assert "--follow" in crawl.records[""]["error"]["message"]
    assert sorted(record["input"]["rank"] for record in crawl.records.values()) == ["0", "1", "3"]


def test_a_site_that_gains_a_feed_loses_its_failure_on_a_retry(site, tmp_path):
    site.default, out = GONE, tmp_path / "out.jsonl"
    command = ("crawl", site.url, "--discover", *ALLOW, "-o", out, "--retry-failed")
    htmlparse(*command)
    site.add("/feed", rss(site.add("/a", article())))
    htmlparse(*command)
    assert [record["url"] for record in read_records(out.read_text())] == [site.url + "/a"]


def test_with_follow_a_site_gives_what_it_links_to_and_what_it_announces(site, discover):
    build(site, {"/": ["a"], "/b": ["c"]})
    site.add("/sitemap.xml", urlset(("/", ""), ("/a", ""), ("/b", "")))
    assert set(discover("--follow").records) == {"", "/a", "/b", "/c"}


def test_a_home_page_in_the_sitemap_has_its_record_and_does_not_end_a_resumed_search(
    site, tmp_path
):
    build(site, {"/": [], "/a": []})
    out = tmp_path / "out.jsonl"
    for paths in (["/"], ["/", "/a"]):
        site.add("/sitemap.xml", urlset(*((path, "") for path in paths)))
        htmlparse("crawl", site.url + "/", "--discover", *ALLOW, "-o", out, "--resume")
        assert [r["url"].removeprefix(site.url) for r in read_records(out.read_text())] == paths


def test_a_plain_link_to_a_feed_is_tried(site, discover):
    links = {
        "/help": "What is RSS?",
        "/out.php": "<img alt='RSS 2.0' src=i.png>",
        "/news/latest.rss": "Subscribe",
        "/comments/feed": "RSS",
        "/gone": "Atom feed",
    }
    site.add("/", page("Home", more="".join(f'<a href="{u}">{t}</a>' for u, t in links.items())))
    site.add("/help", article())
    for path, story in (("/out.php", "/a"), ("/news/latest.rss", "/b")):
        site.add(path, rss(story))
    site.add("/comments/feed", rss("/c"))
    assert discover().outcomes == {"/a": "ok", "/b": "ok"}


def test_other_peoples_feeds_are_not_the_sites(site, discover):
    with Site() as other:
        links = [f'<a href="{other.add(f"/{n}", rss(site.url + "/c"))}">RSS</a>' for n in "12"]
        site.add("/wp-sitemap.xml", urlset(("/a", "")))
        site.add("/", page("Home", more="".join(links)))
        assert set(discover().records) == {"/a"}
        site.add("/", page("Home", more=links[0]))
        assert set(discover().records) == {"/c"}


@pytest.mark.parametrize("limit", ["--max-pages=500", "--max-depth=3"])
def test_a_sitemaps_pages_share_their_links_under_a_limit(site, discover, redis, limit):
    listed = [f"/{n}" for n in range(30)]
    build(site, {path: [*listed, "/a", "/b"] for path in ["/", *listed]})
    build(site, {"/29": ["/c"], "/a": ["/a1"], "/a1": ["/c"], "/c": ["/c1"], "/c1": ["/c2"]})
    build(site, {"/c2": []})
    pages = set(site.routes)
    site.add("/sitemap.xml", urlset(*((path, "") for path in listed)))
    assert set(discover("--follow", limit, path="/").records) == pages
    assert len(site.hits) < 4 * len(pages)
    site.hits.clear()
    assert set(through(redis, site, site.url + "/", "--discover", "--follow", limit)) == pages
    assert len(site.hits) < 4 * len(pages)
