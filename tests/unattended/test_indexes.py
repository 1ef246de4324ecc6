import gzip

import pytest

from htmlparse_spiders.inputs.indexes import index_entries
from tests.support.commands import ALLOW, htmlparse, outcome, read_records
from tests.support.servers import reply

XML = {"Content_Type": "application/xml"}


def sitemap(*entries, kind="url"):
    root = "urlset" if kind == "url" else "sitemapindex"
    inner = "".join(
        f"<{kind}><loc>{url}</loc><lastmod>{day}</lastmod></{kind}>" for url, day in entries
    )
    return f'\n<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{inner}</{root}>'


def outcomes(site, *arguments):
    records = read_records(htmlparse("crawl", *ALLOW, *arguments).stdout)
    found = {record["url"].removeprefix(site.url): outcome(record) for record in records}
    assert len(found) == len(records)
    return found


def test_an_index_of_sitemaps_with_a_since_date(site, forbidden):
    pages = sitemap(
        (f"{site.url}/new?a=1&b=2&amp;c=3", "2024-03-05"),
        (f"{site.url}/old", "2024-03-05T01:00:00+02:00"),
        (f"{site.url}/undated", ""),
        (forbidden.url, ""),
        ("file:///etc/hostname", ""),
    ).ljust(4 * 2**20)
    children = [
        site.add(
            "/1.xml.gz", reply(gzip.compress(pages.encode()), Content_Type="application/gzip")
        ),
        site.add("/2.xml", reply(pages, **XML)),
        site.add("/cut.xml", reply(sitemap((f"{site.url}/kept", ""))[:-4], **XML)),
        site.add("/cut.txt.gz", reply(gzip.compress(f"{site.url}/cut\n".encode() * 9999)[:-50])),
        site.add("/bomb.xml.gz", reply(gzip.compress(b" " * 51 * 2**20, 1), **XML)),
        site.add("/gone.xml", reply("", 404)),
        site.url + "/index",
        forbidden.url + "/3.xml",
    ]
    entries = [(url, "") for url in children] + [(site.url + "/stale.xml", "2020-01-01")]
    index = site.add("/index", reply(sitemap(*entries, kind="sitemap"), **XML))
    assert outcomes(site, "--sitemap", index, "--since", "2024-03-05") == {
        "/new?a=1&b=2&c=3": "ok",
        "/undated": "ok",
        "/kept": "ok",
        "/cut.xml": "invalid_url",
        "/cut.txt.gz": "connection",
        "/bomb.xml.gz": "too_large",
        "/gone.xml": "http_status",
        "file:///etc/hostname": "invalid_url",
        forbidden.url: "blocked_address",
        forbidden.url + "/3.xml": "blocked_address",
    }
    assert forbidden.contacts == 0


def test_sitemaps_without_end_stop_at_the_depth_limit(site):
    site.default = lambda h: h.answer(sitemap((f"{site.url}{h.path}x", ""), kind="sitemap"), **XML)
    assert outcomes(site, "--sitemap", site.url + "/x") == {"/xxxxx": "too_large"}


def test_rss_and_atom_feeds_fetched_guessed_or_saved(site, tmp_path):
    rss = f"""<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY x SYSTEM "file:///etc/hostname">]>
        <rss><channel><link>{site.url}/home</link><image><url>{site.url}/logo</url></image>
        <item><link><![CDATA[{site.url}/rss?a&b]]></link><title>&x;</title></item>
        <item><guid>{site.url}/guid</guid><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate></item>
        <item><link>{site.url}/old</link><pubDate>Mon, 01 Jan 2018 10:00:00 GMT</pubDate></item>
        </channel></rss>"""
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><entry>
        <link rel="replies" href="/comments"/><link href="atom"/></entry></feed>"""
    (tmp_path / "saved.xml").write_text(sitemap((site.url + "/saved", "")))
    inputs = [site.add("/news/feed.xml", reply(atom, **XML)), site.url + "/a-page/feed"]
    inputs += [tmp_path / "saved.xml", "--feed", site.add("/latest", reply(rss, **XML))]
    assert outcomes(site, *inputs, "--feed", site.url + "/no-feed", "--since", "2020-01-01") == {
        **dict.fromkeys(("/rss?a&b", "/guid", "/news/atom", "/saved", "/a-page/feed"), "ok"),
        "/no-feed": "invalid_url",
    }


@pytest.mark.parametrize(
    "flaw",
    ["a<br>b", "1 < 2", "a&nbsp;b", "a &unknown; b", "a\x0bb", "<![CDATA[<item>&]]>"],
)
def test_a_flaw_in_one_entry_spoils_no_other(flaw):
    links = ["/p?id=1&amp;x=2", "/p?id=1&x=2", "<![CDATA[/p?id=1&x=2]]>", "/p?id=1&#38;x=2"] * 100
    items = "".join(f"<item><title>{flaw}</title><link>{link}</link></item>" for link in links)
    entries = index_entries(f"<rss><channel>{items}</channel></rss>".encode(), "http://a.test")
    assert [entry.url for entry in entries] == ["http://a.test/p?id=1&x=2"] * 400


def test_entries_that_cannot_be_read_are_never_lost_in_silence():
    items = "<item><title></p></p></p></p></title><link>/a</link></item>" * 3
    with pytest.raises(ValueError, match="entries may be missing"):
        list(index_entries(f"<rss><channel>{items}</channel></rss>".encode(), None))


def test_an_unclosed_entry_and_extensions_in_a_sitemap():
    picture = '<i:image xmlns:i="urn:i"><i:loc>/picture</i:loc></i:image>'
    text = f"<urlset><url>{picture}<loc>/a</loc><url><loc>/b</loc></url><!-- <url> --></urlset>"
    assert [entry.url for entry in index_entries(text.encode(), None)] == ["/a", "/b"]


def test_a_sitemap_that_works_on_a_retry_loses_its_failure(site, tmp_path):
    url, out = site.add("/map", reply("", 404)), tmp_path / "out.jsonl"
    htmlparse("crawl", "--sitemap", url, *ALLOW, "-o", out)
    site.add("/map", reply(sitemap((site.url + "/a", "")), **XML))
    htmlparse("crawl", "--sitemap", url, *ALLOW, "-o", out, "--retry-failed")
    assert [record["url"] for record in read_records(out.read_text())] == [site.url + "/a"]
