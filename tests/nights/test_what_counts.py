"""A change is a difference in what the user asked for."""

import json
import signal
import time

import pyarrow.parquet as pq
import pytest

from htmlparse_spiders import crawl
from tests.nights.manual import LOG_IN, Job, Manual, unknown_notice
from tests.sites.test_feeds import atom, rss
from tests.support.commands import ALLOW, HTMLPARSE, htmlparse, read_records, start
from tests.support.servers import SENTENCES, article, reply, wait_until


def story(more="", head=""):
    return article(
        body=f"{SENTENCES}</p>{more}<p>{SENTENCES[72:]} The office opens at nine.", head=head
    )


def thread(*labels):
    posts = (
        f"<div class=post><div class=meta><a href=/u/{n}>{name}</a> {label}</div>"
        f"<div class=content><p>{SENTENCES} That is post {n}.</p></div></div>"
        for n, (name, label) in enumerate(zip(("Ann Lee", "Bo Quay"), labels, strict=True))
    )
    return f"<html lang=en><title>Tides</title><h1>Tides</h1>{''.join(posts)}"


def offer(price, views=1):
    data = {"@type": "Product", "offers": {"price": price}, "userInteractionCount": views}
    return story(head=f"<script type=application/ld+json>{json.dumps(data)}</script>")


def both(template, then, now):
    return story(template.format(then)), story(template.format(now))


def columns(row, cell, outer):
    """Views stand beside a figure that reads the same."""

    def listed(replies, views, heading="Views"):
        lines = [("Topic", "Replies", heading), ("Moorings", replies, views), ("Tides", 3, "1.2k")]
        rows = (f"<{row}>{''.join(map(cell.format, line))}</{row}>" for line in lines)
        return story(outer.format("".join(rows)))

    return listed


table = columns("tr", "<td>{}</td>", "<table>{}</table>")
grid = columns("div", "<div class=col>{}</div>", "<div>{}</div>")


def card(views):
    """What holds the rows has as many children as each of them."""
    row = "<div><div>{}</div><div class=n>{}</div><div class=n>{}</div></div>".format
    rows = "".join(row(topic, 7, views) for topic in ("Tides", "Fog", "Locks"))
    return story(f"<div><div>{row('Topic', 'Replies', 'Views')}</div><div>{rows}</div></div>")


SPANS = "<table><tr><th colspan=2>Topic<th><a href=?o>Views</a><tr><td>Tides<td>{}<td>{}</table>"
TWO_TABLES = (
    "<table><tr><th>Clip<th>Views<tr><td>Pier<td>{0}<tr><th>Boat<th>Price<tr><td>Ark<td>{0}"
)
ACROSS = "<table><tr><th>Boat<th>Price<th>Views<tr><td>Ark<td colspan=2>{}"
ROOMS = "<table><tr><td>Room<td>One<td>Two<tr><td>Outlook<td>Views<td>Yard<tr><td>Price<td>{}<td>70"

NO_CHANGES = {
    "views-in-a-table": (table(7, 7), table(7, "1,204")),
    "views-in-a-grid": (grid(7, 7), grid(7, 12)),
    "views-in-a-card": (card(7), card(12)),
    "views-in-german": (table(7, 7, "Aufrufe"), table(7, 9, "Aufrufe")),
    "views-after-a-span": (story(SPANS.format(5, 5)), story(SPANS.format(5, 6))),
    "age": both("<p>Posted {} ago</p>", "1 hour", "2 hours"),
    "age-of-byline": both("<p>By Ann Lee, {}.</p>", "just now", "3 days ago"),
    "age-in-a-line": both("<p>Ann <time>{} ago</time> wrote that it is late.</p>", "an hour", "5h"),
    "age-beside-a-sentence": both(
        "<p>Posted {} days ago</p><p>The pier was closed to all boats 2 days ago.</p>", 2, 3
    ),
    "age-in-a-list": both("<ul class=post-meta><li>Ann Lee<li>{} hours ago</ul>", 2, 3),
    "short-age": both("<p>Ann Lee <time>{}</time></p>", "5h", "1d"),
    "count": both("<p>{} views</p>", "999", "1,204"),
    "count-in-parts": both("<p>Harbour news | Views: <b>{}</b></p>", "12", "1.2k"),
    "posts": (
        thread("1 hour ago", "5 minutes ago · 3 views"),
        thread("2 hours ago", "1 hour ago · 9 views"),
    ),
    "german": tuple(
        each.replace("lang=en", "lang=de") for each in both("<p>vor {} Stunden</p>", 2, 3)
    ),
    "token": both("<input type=hidden name=csrf_token value={0}><!-- {0} -->", "a1", "b2"),
    "declared-count": (offer(5, 1), offer(5, 2)),
}
IN_THE_BODY = {
    "replies-in-a-table": (table(7, 7), table(8, 8)),
    "replies-in-a-grid": (grid(7, 7), grid(8, 8)),
    "stock-in-a-table": (table(7, 7, "Stock"), table(7, 6, "Stock")),
    "across-the-views": both(f"{ACROSS}</table>", 20, 30),
    "under-a-span": (story(SPANS.format(5, 5)), story(SPANS.format(6, 6))),
    "under-a-second-heading": both(f"{TWO_TABLES}</table>", 20, 30),
    "under-views-as-a-value": both(f"{ROOMS}</table>", 80, 90),
    "age-in-a-sentence": both("<p>The old pier was closed to boats {} years ago.</p>", 20, 30),
    "count-in-a-sentence": both("<p>The film had {} views in its first week.</p>", 500, 900),
    "count-in-a-list": both("<ul><li>Up to {} views a month<li>One mooring</ul>", 500, 900),
    "label-and-sentence": (
        story("<p>Posted 2 hours ago</p><p>The fire at the pier began 2 hours ago.</p>"),
        story("<p>Posted 3 hours ago</p><p>The fire at the pier began 3 hours ago.</p>"),
    ),
    "count-in-a-cell": both("<table><tr><td>Clip<td>{} views<tr><td>Film<td>none</table>", 12, 99),
    "age-in-an-item": both("<ul><li>Logs from {} days ago<li>No mail</ul>", 30, 90),
    "age-in-code": both("<p>Default: <code>{} days ago</code></p>", 2, 5),
    "figure": both("<p>A berth costs {} a night.</p>", "19.99", "14.99"),
}
INDENTATION = both("<pre><code>if tide:\n    sail()\n{}wait()</code></pre>", "", "    ")


@pytest.mark.parametrize(
    ("formats", "changed"),
    [
        ("parse,html_parser", {*IN_THE_BODY, "indentation", "description"}),
        ("markdown", {*IN_THE_BODY, "indentation"}),
        ("html_parser", {*IN_THE_BODY, "description", "sidebar"}),
        ("structured", {"price", "description"}),
        ("markdown,structured", {*IN_THE_BODY, "indentation", "price", "description"}),
        (
            "html",
            {*IN_THE_BODY, "indentation", "price", "description", "sidebar", "declared-count"},
        ),
    ],
)
def test_a_change_is_a_difference_in_the_formats(site, tmp_path, formats, changed):
    pages = (
        NO_CHANGES
        | IN_THE_BODY
        | {
            "indentation": INDENTATION,
            "price": (offer(19.99), offer(14.99)),
            "description": [
                story(head=f"<meta name=description content='{text} tide tables for the season'>")
                for text in ("New", "Old")
            ],
            "sidebar": [f"{story()}<aside><a href=/{n}>Most read</a></aside>" for n in "ab"],
        }
    )
    urls = [f"{site.url}/{name}" for name in pages]
    job = Job(site, tmp_path, *urls, "--formats", formats, "--state", tmp_path / "state.db")
    for version in (0, 1):
        site.routes = {f"/{name}": versions[version] for name, versions in pages.items()}
        night = job.run()
    assert night.changes == {f"/{name}": "changed" for name in changed}


def test_moving_views_do_not_hide_a_new_picture(site, tmp_path):
    job = Job(site, tmp_path, f"{site.url}/a", "--state", tmp_path / "state.db")
    for views, picture, change in ((1, "a", "new"), (2, "a", None), (3, "b", "changed")):
        lazy = f"<p><img src=/blank.gif data-src=/{picture}.jpg width=600 height=400></p><div>"
        site.add("/a", grid(7, views).replace("<div>", lazy, 1))
        assert job.run().changes.get("/a") == change


def test_a_label_that_tips_the_choice_of_the_body_is_no_change(site, tmp_path):
    """A loader stands in for the model, whose choice can turn on a line's length."""
    (tmp_path / "tipped.py").write_text(
        "from htmlparse_spiders.items.content_loader import PrimaryContentLoader\n"
        "class Loader(PrimaryContentLoader):\n"
        " def populate(self):\n"
        "  if 'hours' in self.document.tree.html: self.add_value('author', 'Ann Lee')\n"
        "  super().populate()"
    )
    command = ("crawl", f"{site.url}/a", *ALLOW, "--state", tmp_path / "state.db")
    command += ("-s", "HTMLPARSE_CONTENT_LOADER=tipped.Loader")
    changes = []
    for more in ("1 hour ago", "2 hours ago", "3 hours ago<p>A correction is made here."):
        pixel = f"<img src=/count?{len(changes)} width=1 height=1>"
        site.add("/a", story(f"<p>Posted {more}</p>") + pixel)
        [record] = read_records(htmlparse(*command, env={"PYTHONPATH": str(tmp_path)}).stdout)
        changes.append(record["change"])
    assert changes == ["new", "unchanged", "changed"]


def test_a_field_of_the_users_counts_even_on_a_page_with_no_text(site, tmp_path):
    (rules := tmp_path / "rules.toml").write_text(
        '["*".fields]\nprice = "[data-price]::attr(data-price)"'
    )
    bare = "<title>Boots</title><div id=root data-price={}></div><script src=/app.js></script>"
    pages = {f"/{n}": bare for n in range(7)} | {"/story": story("<span data-price={}></span>")}
    options = ("--rules", rules, "--state", tmp_path / "state.db", "--changed-only")
    job = Job(site, tmp_path, *(site.url + path for path in pages), *options)
    for price, change in (("19.99", "new"), ("14.99", "changed"), ("14.99", None)):
        site.routes = {path: page.format(price) for path, page in pages.items()}
        assert job.run().changes == (dict.fromkeys(pages, change) if change else {})


def test_a_date_of_publication_spares_no_request(site, tmp_path):
    date = "<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>"
    feed = site.add("/feed", rss(*(f"<link>/{name}</link>{date}" for name in "abcde")))
    job = Job(site, tmp_path, "--feed", feed, "--state", tmp_path / "state.db", "--changed-only")
    site.routes |= {"/a": story(), "/c": LOG_IN}
    job.run()
    site.routes |= {"/a": story("<p>A correction.</p>"), "/b": reply("", 410), "/c": story()}
    site.add("/d", reply("", 404))  # the feed still names it, so that is likelier a fault
    assert job.run().changes == {"/a": "changed", "/b": "removed", "/c": "new"}
    assert sorted({path.name.split("-")[-2] for path in job.files()}) == ["a", "c", "d", "e"]


def test_new_stories_are_told_while_most_older_ones_have_gone_behind_a_wall(site, tmp_path):
    feed = site.add("/feed", rss(*(f"/{number}" for number in range(7))))
    job = Job(site, tmp_path, "--feed", feed, "--state", tmp_path / "state.db", "--changed-only")
    job.run()
    site.routes = dict.fromkeys((f"/{number}" for number in range(8)), LOG_IN)
    site.add("/feed", rss(*(f"/{number}" for number in range(9))))
    night = job.run()
    assert (night.status, night.changes) == (1, {"/8": "new"})
    site.add("/feed", rss("/8", "/9"))
    site.add("/8", reply("", 410))
    assert job.run().changes == {"/8": "removed", "/9": "new"}


def test_a_spared_page_has_the_time_of_its_fetch_and_no_stand_in_is_spared(site, tmp_path):
    entry = "<entry><link href='/{}'/><updated>2024-03-05T10:00:00Z</updated></entry>"
    feed = site.add("/feed", atom("".join(map(entry.format, "abcd"))))
    job = Job(site, tmp_path, "--feed", feed, "--state", tmp_path / "state.db")
    site.routes |= {"/b": LOG_IN, "/c": unknown_notice, "/d": unknown_notice}
    first = job.run().records["/a"]["fetch"]["fetched_at"]
    site.routes = {"/feed": site.routes["/feed"]}
    night = job.run()
    assert (night.records["/a"]["fetch"]["fetched_at"], len(site.hits_on("/a"))) == (first, 1)
    assert night.changes == {"/b": "new", "/c": "changed", "/d": "changed"}


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_after_sigterm_the_same_command_lists_every_change(site, tmp_path, ending):
    manual, out = Manual(site, 30), tmp_path / f"out.{ending}"
    manual.serve()
    command = ("crawl", manual.url, "--follow", *ALLOW, "--state", tmp_path / "state.db")
    command += ("--changed-only", "-o", out, "--overwrite")
    htmlparse(*command)
    for path in manual.texts:
        manual.edit(path)
    manual.serve()
    site.hits.clear()
    with start(*HTMLPARSE, *command, "-s", "DOWNLOAD_DELAY=0.1", warm=True) as process:
        wait_until(lambda: len(site.hits) > 12)
        process.send_signal(signal.SIGTERM)
        stderr = process.communicate()[1]
    assert process.returncode == 130, stderr
    for expected in (["changed"] * 30, []):
        htmlparse(*command)
        rows = (
            pq.read_table(out).to_pylist() if ending == "parquet" else read_records(out.read_text())
        )
        assert [row["change"] for row in rows] == expected


def test_a_change_that_a_stopped_run_wrote_is_told_again_when_it_is_undone(site, tmp_path):
    options = ("--formats", "markdown", "--state", tmp_path / "state.db", "--changed-only")
    job = Job(site, tmp_path, site.add("/a", story()), *options)
    job.run()
    files = job.files()
    site.add("/a", story("<p>A passing remark.</p>"))
    assert job.run("-s", "CLOSESPIDER_ITEMCOUNT=1").status == 130
    site.add("/a", story())
    assert (job.run().changes, job.files()) == ({"/a": "changed"}, files)


def test_a_caller_that_breaks_and_resumes_sees_every_record_once(site, tmp_path):
    urls, out, seen = [f"{site.url}/{number}" for number in range(60)], tmp_path / "out.jsonl", []
    options = {"output": out, "resume": True, "allow_network": "127.0.0.1"}
    for record in crawl(urls, **options):
        seen.append(record["url"])
        if len(seen) == 5:
            time.sleep(1)  # the others are ready
            break
    seen += (record["url"] for record in crawl(urls, **options))
    assert sorted(seen) == sorted(r["url"] for r in read_records(out.read_text())) == sorted(urls)
