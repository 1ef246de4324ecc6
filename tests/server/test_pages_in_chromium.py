"""The console and the crawl report, as a browser shows them."""

import json
from html import escape

from playwright.sync_api import expect

from htmlparse_spiders import extract
from tests.support.browser import MARKUP as ATTACK
from tests.support.commands import ALLOW, ROOT, assert_fails, htmlparse
from tests.support.servers import article, reply


def test_a_report_tells_of_a_crawl_and_contacts_nobody(site, page, tmp_path):
    urls = [
        site.add(
            "/a", article(escape(ATTACK), head=f"<meta property=og:image content={site.url}/i>")
        ),
        site.add("/wall", (ROOT / "examples/pages/members-only.html").read_text()),
        site.add("/gone", reply("", 404)),
        "http://nowhere.test/",
    ]
    out = tmp_path / "out.jsonl"
    htmlparse("crawl", *urls, *ALLOW, "-o", out, "--formats", "parse,html_parser,details")
    with out.open("a") as file:
        file.write('{"url": "torn')
    assert htmlparse("report", out).stdout == f"{tmp_path}/out.report.html\n"

    page.goto((tmp_path / "out.report.html").as_uri())
    for title, text in {
        "Outcomes": "ok 2 50.0%",
        "Failures by host": "127.0.0.1 HTTP 404 (1) 1 of 3",
        "Walls by host": "subscription-required (1)",
        "Field coverage": "Publisher 1 50.0%",
        "Length in words": "1–49 2 100%",
        "Least confident": ATTACK,
    }.items():
        assert text in " ".join(page.locator("section", has_text=title).inner_text().split())
    expect(page.locator("header")).to_contain_text("unreadable lines left out: 1")
    assert (page.evaluate("window.ran"), page.requested) == (None, [page.url])


def test_a_report_stays_small(tmp_path):
    good = extract(article())
    failed = good | {"error": {"code": "dns", "message": "No such host."}}
    records = [(failed if n % 2 else good) | {"url": f"http://{n}.test/"} for n in range(10_000)]
    (tmp_path / "out.json").write_text(json.dumps(records))
    report = htmlparse("report", tmp_path / "out.json", "-o", "-").stdout
    assert "10,000 records from 10,000 hosts" in report
    assert len(report) < 20_000
    assert_fails(htmlparse("report", ROOT / "README.md"), "holds no records")
