import json
import re
import time
from datetime import UTC, datetime

import pytest

from htmlparse_spiders.inputs.indexes import index_entries, is_index
from tests.support.commands import ALLOW, content, htmlparse
from tests.support.servers import SENTENCES, Site, article, hang, reply, with_validators

RSS = {"Content_Type": "application/rss+xml"}


def rss(*items):
    inner = "".join(f"<item>{i if '<' in i else f'<link>{i}</link>'}</item>" for i in items)
    return f"<rss xmlns:dc='http://purl.org/dc/elements/1.1/'><channel>{inner}</channel></rss>"


def atom(inner):
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{inner}</feed>'


def urlset(*entries):
    inner = "".join(f"<url><loc>{url}</loc>{more}</url>" for url, more in entries)
    return f"<urlset xmlns:news='urn:news' xmlns:image='urn:image'>{inner}</urlset>"


def entries(body, charset=None):
    body = body.encode() if isinstance(body, str) else body
    assert is_index(body)
    return list(index_entries(body, "http://a.test/", charset))


def test_a_row_may_be_a_feed_or_a_sitemap_and_its_columns_go_to_its_pages(site, run, tmp_path):
    feed = {"version": "https://jsonfeed.org/version/1.1", "items": [{"url": "/4"}]}
    large = urlset(("/5", "")).ljust(4 * 2**20)
    rows = {
        site.add("/feed.xml", reply(rss("/1"), **RSS)): "/1",
        site.add("/latest", reply(rss("/2"), **RSS)): "/2",
        site.add("/mislabelled", rss("/3")): "/3",
        site.add("/api", reply(json.dumps(feed), Content_Type="application/feed+json")): "/4",
        site.add("/large", reply(large, Content_Type="text/xml")): "/5",
        site.add("/sitemap.txt", reply(f"{site.url}/6", Content_Type="text/plain")): "/6",
        site.url + "/page/feed": "/page/feed",
        site.add("/data", reply("{}", Content_Type="application/json")): "/data",
        site.add("/other.xml", reply("<stock/>", Content_Type="text/xml")): "/other.xml",
        site.add("/cut", reply(rss("/7")[:-8], **RSS)): "/cut",
    }
    lines = [f"{url},row-{n},{path}" for n, (url, path) in enumerate(rows.items())]
    (tmp_path / "list.csv").write_text("\n".join(["url,id,gives", *lines]))
    crawl = run(tmp_path / "list.csv")
    given = {path: record["input"]["gives"] for path, record in crawl.records.items()}
    assert given == {path: path for path in rows.values()} | {"/7": "/cut"}
    failures = {path: code for path, code in crawl.outcomes.items() if code != "ok"}
    assert failures == {"/data": "not_html", "/other.xml": "not_html", "/cut": "invalid_url"}
    assert crawl.records["/2"]["id"] == "row-1"
    assert crawl.records["/5"]["origin"] == {"via": "sitemap", "from": site.url + "/large"}
    assert len(site.hits_on("/latest")) == len(site.hits_on("/data")) == 1


def test_a_feed_that_hangs_holds_up_no_other(site, run):
    with Site() as stuck:
        feeds = stuck.add("/feed.xml", hang), site.add("/feed.xml", reply(rss("/a"), **RSS))
        crawl = run(*feeds, "--timeout", "2")
        assert site.hits_on("/a")[0].time < time.monotonic() - 1
    assert list(crawl.outcomes.values()) == ["ok", "timeout"]


def test_what_a_feed_says_is_kept_and_fills_only_what_the_page_lacks(site, run):
    said = """<title>Tides &amp;amp; &lt;b>times&lt;/b></title><dc:creator>Ann Lee</dc:creator>
        <author>bo@example.com (Bo Berg)</author><category>Harbour</category>
        <pubDate>Tue, 05 Mar 2024 12:00:00 +0200</pubDate>"""
    site.add("/bare", f"<p>{SENTENCES * 3}")
    head = '<meta name=author content="Cy Dunn">'
    head += '<meta property=article:published_time content="2023-01-02T03:04:05Z">'
    site.add("/full", article("Its own title", head=head))
    feed = site.add("/f", reply(rss(f"<link>/bare</link>{said}", f"<link>/full</link>{said}")))
    records = run("--feed", feed, "--formats", "parse,details").records
    moment = "2024-03-05T10:00:00.000Z"
    assert records["/full"]["origin"] == {
        "via": "feed",
        "from": feed,
        "title": "Tides & times",
        "author": "Ann Lee, Bo Berg",
        "published_at": moment,
        "tags": ["Harbour"],
    }
    names = ("title", "author", "publishedAt")
    bare, full = ([content(records[path])[name] for name in names] for path in ("/bare", "/full"))
    assert bare == ["Tides & times", "Ann Lee, Bo Berg", moment]
    assert full == ["Its own title", "Cy Dunn", "2023-01-02T03:04:05.000Z"]
    filled = {
        path: {name for name, s in r["details"]["sources"].items() if s["rule"] == "feed"}
        for path, r in records.items()
    }
    assert filled == {"/bare": {"title", "author", "published_at"}, "/full": set()}
    assert records["/bare"]["details"]["authors"] == ["Ann Lee", "Bo Berg"]


@pytest.mark.parametrize("only", [("--changed-only",), ()])
def test_an_entry_whose_date_has_not_moved_is_not_downloaded_again(site, run, tmp_path, only):
    today = f"{datetime.now(UTC):%Y-%m-%d}"

    def nightly(**dates):
        listed = [(f"/{name}", f"<lastmod>{day}</lastmod>") for name, day in dates.items()]
        site.hits.clear()
        url = site.add("/map", urlset(*listed))
        crawl = run("--sitemap", url, "--state", tmp_path / "state.db", *only)
        return crawl.changes, {hit.path for hit in site.hits} - {"/map", "/robots.txt"}

    site.add("/c", with_validators(article(), '"1"'))
    nightly(a="2024-03-05", b="2024-03-05", c="2024-03-05", d=today, e="")
    site.add("/b", article("Edited"))
    dates = {"a": "2024-03-05", "b": "2024-03-06", "c": "2024-03-06", "d": today, "e": ""}
    changes, fetched = nightly(**dates)
    others = {} if only else dict.fromkeys(("/a", "/c", "/d", "/e"), "unchanged")
    assert (changes, fetched) == (others | {"/b": "changed"}, {"/b", "/c", "/d", "/e"})
    assert nightly(**dates)[1] == {"/d", "/e"}


def test_one_story_under_two_tracking_urls_is_one_page(site, run, tmp_path):
    options = ("--feed", site.url + "/f", "--state", tmp_path / "state.db", "--changed-only")
    site.add("/f", rss("/a?utm_source=x", "/a?ref=rss#xtor=RSS-1", "/a?id=2"))
    assert run(*options).changes == {"/a": "new", "/a?id=2": "new"}
    site.add("/f", rss("/a?utm_source=y"))
    assert run(*options).changes == {}


def test_an_entry_that_was_stored_with_its_tracking_is_not_new(site, run, tmp_path):
    options = ("--state", tmp_path / "state.db", "--changed-only")
    run(site.url + "/a?utm_source=x", *options)
    assert run("--feed", site.add("/f", rss("/a?utm_source=x")), *options).changes == {}


def test_since_reads_years_months_and_news_dates(site, run):
    dates = ("2023", "2024", "2024-02", "2024-03", "2024-03-04Z", "0001-01-01T00:00:00Z")
    listed = [(f"/{day}", f"<lastmod>{day}</lastmod>") for day in dates]
    news = "<news:news><news:publication_date>{}</news:publication_date></news:news>"
    listed += [("/old-news", news.format("2020-01-01")), ("/news", news.format("2024-03-09"))]
    crawl = run("--sitemap", site.add("/map", urlset(*listed)), "--since", "2024-03-05")
    assert set(crawl.records) == {"/2024", "/2024-03", "/news", "/0001-01-01T00:00:00Z"}
    assert crawl.records["/news"]["origin"]["published_at"] == "2024-03-09T00:00:00.000Z"
    assert "published_at" not in crawl.records["/2024-03"]["origin"]
    assert crawl.summary["skipped"] == {"too_old": len(listed) - len(crawl.records)}


@pytest.mark.parametrize("body", ["<urlset/>", "<?xml version='1.0'?><urlset xmlns='urn:a' />"])
def test_an_empty_sitemap_is_not_broken(body):
    assert entries(body) == []


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [
        ("UTF-16", "utf-16", "Grüße"),
        ("UTF-16", "utf-16-be", "Grüße"),
        ("UTF-16", "utf-8", "Grüße"),
        ("gb2312", "gbk", "朱镕基"),
        ("Shift_JIS", "cp932", "①髙橋"),
        ("euc-kr", "cp949", "똠방각하"),
        ("iso-8859-1", "cp1252", "“Tides”"),
        ("nonsense", "utf-8", "Grüße"),
        ("hex", "utf-8", "Grüße"),
    ],
)
def test_a_feed_is_decoded_as_a_browser_would(label, codec, title):
    text = f'<?xml version="1.0" encoding="{label}"?>' + rss(
        f"<title>{title}</title><link>a</link>"
    )
    assert [(e.title, e.url) for e in entries(text.encode(codec))] == [(title, "http://a.test/a")]


@pytest.mark.parametrize(
    ("opening", "codec"),
    [('\n<?xml version="1.0" encoding="koi8-r"?>', "koi8-r"), ('<?xml version="1.0"?>', "utf-8")],
)
@pytest.mark.parametrize("charset", [None, "utf-8"])
def test_no_header_and_no_entrys_markup_overrules_a_feeds_encoding(opening, codec, charset):
    pasted = "<description><![CDATA[<p>a</p><meta charset=windows-1252>]]></description>"
    text = opening + rss(f"<title>Приливы</title><link>a</link>{pasted}")
    assert entries(text.encode(codec), charset)[0].title == "Приливы"


def test_a_charset_may_be_in_the_header_alone():
    body = rss("<title>Приливы</title><link>a</link>").encode("cp1251")
    assert entries(body, "windows-1251")[0].title == "Приливы"


@pytest.mark.parametrize(
    "links",
    [
        '<link rel="alternate" type="application/pdf" href="a.pdf"/><link href="a"/>',
        '<link href="b"/><link type="text/html" href="a"/><link type="text/html" href="c"/>',
        '<link rel="http://www.iana.org/assignments/relation/alternate" href="a"/>',
        '<link rel="enclosure" href="b"/><source><link href="c"/></source><link href="a"/>',
    ],
)
def test_an_atom_entry_leads_to_its_html_page(links):
    assert [entry.url for entry in entries(atom(f"<entry>{links}</entry>"))] == ["http://a.test/a"]


def test_entries_without_any_link_are_a_failure_and_not_silence():
    with pytest.raises(ValueError, match="1 entry, but no link"):
        entries(atom('<entry><link rel="enclosure" href="a.mp3"/></entry>'))


def test_atom_and_json_feeds_say_who_and_when():
    entry = """<entry><title type="xhtml"><div>Ti<b>des</b></div></title><link href="a"/>
        <published>2024-03-05T10:00:00Z</published><updated>2025-01-01T00:00:00Z</updated>
        <category term="sea"/></entry>"""
    item = {"url": "a", "title": "Tides", "date_published": "2024-03-05T10:00:00Z", "tags": ["sea"]}
    feed = {"authors": [{"name": "Ann Lee"}], "items": [item, 7, {"url": 7}]}
    for body in (
        atom(f"<author><name>Ann Lee</name><email>a@a.test</email></author>{entry}"),
        json.dumps(feed | {"version": "https://jsonfeed.org/version/1.1"}),
    ):
        assert [each.origin("f") for each in entries(body)] == [
            {"via": "feed", "from": "f", "title": "Tides", "author": "Ann Lee"}
            | {"published_at": "2024-03-05T10:00:00.000Z", "tags": ["sea"]}
        ]


def test_a_saved_feed_in_utf_16_or_json_is_an_input(site, run, tmp_path):
    (tmp_path / "a.xml").write_text(rss(site.url + "/a"), encoding="utf-16")
    feed = {"version": "https://jsonfeed.org/version/1", "items": [{"id": site.url + "/b"}]}
    (tmp_path / "b.json").write_text(json.dumps(feed), encoding="utf-8-sig")
    assert run(tmp_path / "a.xml", tmp_path / "b.json").outcomes == {"/a": "ok", "/b": "ok"}


def test_downloads_go_on_while_a_long_sitemap_is_skipped(site, tmp_path):
    (tmp_path / "turns.py").write_text(
        """import asyncio, sys
class Turns:  # prints how many entries were skipped in each turn of the event loop
    def __init__(self, crawler):
        self.stats = crawler.stats
        asyncio.get_event_loop().call_soon(self.look, 0)
    from_crawler = classmethod(lambda cls, crawler: cls(crawler))
    def look(self, before):
        if (now := self.stats.get_value('htmlparse/skipped/too_old', 0)) != before:
            print('skipped', now - before, file=sys.stderr)
        asyncio.get_event_loop().call_soon(self.look, now)
"""
    )
    old = ((f"{site.url}/{n}", "<lastmod>2020-01-01</lastmod>") for n in range(3000))
    options = "--since", "2025-01-01", "-s", 'EXTENSIONS={"turns.Turns": 0}', *ALLOW
    sitemap = site.add("/sitemap.xml", urlset(*old))
    result = htmlparse("crawl", sitemap, *options, env={"PYTHONPATH": str(tmp_path)})
    steps = list(map(int, re.findall(r"^skipped (\d+)$", result.stderr, re.MULTILINE)))
    assert sum(steps) == 3000
    assert max(steps) <= 100
