"""Which entries of a feed or a sitemap are crawled, and what their dates mean."""

import json
import random
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest

from tests.sites.test_feeds import RSS, atom, entries, rss, urlset
from tests.sites.test_in_a_queue import through
from tests.support.servers import SENTENCES, article, reply

NOW = datetime.now(UTC)


def dated(text):
    [entry] = entries(rss(f"<link>/a</link><pubDate>{text}</pubDate>"))
    return entry


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("Tue, 05 Mar 2024 20:00:00 -08:00", "2024-03-06T04:00"),
        ("Tue, 05 Mar 2024 12:00:00 +05:30", "2024-03-05T06:30"),
        ("Tue, 05 Mar 2024 12:00:00 GMT+0800", "2024-03-05T04:00"),
        ("Tue Mar 05 2024 12:00:00 GMT+0800 (CST)", "2024-03-05T04:00"),
        ("Tue, 05 Mar 24 12:00 EST", "2024-03-05T17:00"),
        ("Tuesday, 05-Mar-24 12:00:00 GMT", "2024-03-05T12:00"),
        ("Tue Mar  5 12:00:00 2024", "2024-03-05T12:00"),
        ("March 5, 2024 3:15 PM", "2024-03-05T15:15"),
        ("18 Sept 2018 10:00:00 CEST", "2018-09-18T08:00"),
        ("Di, 05 Mär 2024 12:00:00 +0100", "2024-03-05T11:00"),
        ("2024-03-05 12:00:00 UTC", "2024-03-05T12:00"),
        ("2024/03/05 12:00", "2024-03-05T12:00"),
        ("Tue, 03/26/2024 - 12:00", "2024-03-26T12:00"),
    ],
)
def test_a_feeds_times_are_read_as_a_pages_are(text, moment):
    entry = dated(text)
    assert entry.published == entry.latest == datetime.fromisoformat(f"{moment}Z")


def test_any_standard_time_is_read_exactly():
    chance = random.Random(1)
    for _ in range(300):
        zone = timezone(timedelta(minutes=15 * chance.randint(-48, 56)))
        moment = datetime.fromtimestamp(chance.randrange(10**8, 2 * 10**9), zone)
        assert dated(format_datetime(moment)).published == moment


def test_a_day_lasts_to_its_end_and_a_doubtful_one_skips_nothing():
    entry = dated("18 Sept 2018")
    assert entry.published == datetime(2018, 9, 18, tzinfo=UTC)
    assert not entry.is_older_than(datetime(2018, 9, 18, 23, tzinfo=UTC))
    assert entry.is_older_than(datetime(2018, 9, 19, tzinfo=UTC))
    for text in ("03/04/2024 12:00", "Thu, 01 Jan 1970 00:00:00 +0000", "soon"):
        assert not dated(text).is_older_than(NOW)


@pytest.mark.parametrize(
    "item",
    [
        "<image><url>/i.png</url><link>/</link></image><link>/a</link>",
        "<thumbnail><link>/i.png</link></thumbnail><guid>http://a.test/a</guid>",
        "<description>An open<br></description><p><link>/a</link>",
    ],
)
def test_an_items_own_link_wins(item):
    assert [entry.url for entry in entries(rss(item))] == ["http://a.test/a"]


@pytest.mark.parametrize("root", ["urlset", "sitemapindex"])
@pytest.mark.parametrize("shape", ["<item><loc>{}</loc></item>", "<LOC>{}</LOC>", None])
def test_a_sitemaps_children_may_have_the_wrong_tag(root, shape):
    wrong = "sitemap" if root == "urlset" else "url"
    shape = shape or f"<{wrong}><loc>{{}}</loc></{wrong}>"
    children = "".join(map(shape.format, ("/story", "/sitemap.php?p=2", "/2024.xml")))
    found = entries(f"<{root}>{children}</{root}>")
    assert [(each.url.rpartition("/")[2], each.is_sitemap) for each in found] == [
        ("story", False),
        ("sitemap.php?p=2", True),
        ("2024.xml", True),
    ]


def test_a_feeds_children_may_too_and_a_sitemap_with_no_loc_is_a_failure():
    assert len(entries("<feed><item><link>/a</link></item></feed>")) == 1
    with pytest.raises(ValueError, match="no <loc>"):
        entries("<urlset><page>http://a.test/a</page></urlset>")


def test_a_feeds_next_pages_are_read_while_they_bring_something(site, run):
    def paged(next_page, story, day=NOW):
        entry = f'<entry><link href="{story}"/><updated>{day.isoformat()}</updated></entry>'
        return reply(atom(f'<link rel="next" href="{next_page}"/>{entry if story else ""}'), **RSS)

    for number in range(8):
        site.add(f"/long{number}", paged(f"/long{number + 1}", f"/{number}"))
    site.add("/long8", paged("/unread", "/old", NOW - timedelta(days=30)))
    site.add("/loop", paged("/loop", "/looped"))
    site.add("/empty", paged("/unread", ""))
    site.add("/same", paged("/same2", "/again"))
    site.add("/same2", paged("/unread", "/again"))
    feed = {"version": "https://jsonfeed.org/version/1", "items": [{"url": "/j"}]}
    site.add("/json", json.dumps(feed | {"next_url": "/rss"}))
    site.add("/rss", rss("/r").replace("<item>", '<atom:link rel="next" href="/empty"/><item>'))
    feeds = [f"--feed={site.url}/{name}" for name in ("long0", "loop", "same", "json")]
    records = run(*feeds, "--since", "7d").records
    assert set(records) == {*(f"/{n}" for n in range(8)), "/looped", "/again", "/j", "/r"}
    assert site.hits_on("/empty") and not site.hits_on("/unread")


def test_include_and_exclude_choose_among_entries(site, run, redis):
    site.add("/map", "<sitemapindex><sitemap><loc>/child</loc></sitemap></sitemapindex>")
    site.add("/child", urlset(*((path, "") for path in ("/news/a", "/news/tag/b", "/about"))))
    arguments = site.url + "/map", "--include", "/news/", "--exclude", "/tag/"
    crawl = run(*arguments)
    assert set(crawl.records) == set(through(redis, site, *arguments)) == {"/news/a"}
    assert (crawl.summary["skipped"], crawl.summary["notes"]) == ({"excluded": 2}, [])
    assert "This run had neither" in run(site.url + "/about", "--exclude", "about").stderr


def test_an_entry_with_no_date_is_dated_by_its_page(site, run):
    def story(**days):
        tag = '<meta property="article:{}_time" content="{:%Y-%m-%d}">'
        return article(head="".join(tag.format(k, NOW - timedelta(n)) for k, n in days.items()))

    card = f'<li><h2><a href="/{{0}}">The harbour, part {{0}}</a></h2><p>{SENTENCES[:120]}…</li>'
    cards = "".join(map(card.format, range(10)))
    pages = {
        "/new": story(published=2),
        "/old": story(published=30),
        "/corrected": story(published=30, modified=1),
        "/undated": article(),
        "/tag/harbour/": f"<title>Tag: Harbour</title><main><h1>Tag: Harbour</h1><ul>{cards}",
        "/broken": reply("", 500),
    }
    for path, answer in pages.items():
        site.add(path, answer)
    site.add("/", reply(article(), Link='</feed>; rel="alternate"; type="application/rss+xml"'))
    site.add("/feed", rss(site.add("/in-the-feed", pages["/old"])))
    site.add("/robots.txt", "Sitemap: /map")
    sitemap = site.add("/map", urlset(*((path, "") for path in pages)))
    crawl = run(site.url + "/", "--discover", "--since", "2d")
    assert set(crawl.records) == {"/new", "/corrected", "/undated", "/broken", "/in-the-feed"}
    assert crawl.summary["skipped"] == {"too_old": 1, "undated_index": 1}
    assert set(run(sitemap, "--since", "2d").records) == set(pages)
