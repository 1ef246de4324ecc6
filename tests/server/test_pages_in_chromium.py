"""The console and the crawl report, as a browser shows them."""

import json
from html import escape

import pytest
from playwright.sync_api import expect, sync_playwright

from htmlparse_spiders import extract
from tests.support.commands import ALLOW, ROOT, assert_fails, htmlparse, program, run
from tests.support.servers import SENTENCES, article, reply

ATTACK = """<img src=x onerror=window.ran=1><script>window.ran=1</script>'"$(false)"""


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        page = browser.new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        expect.set_options(timeout=30_000)
        yield page
        browser.close()


def submit(page, key):
    page.get_by_label("API key").fill(key)
    page.get_by_role("button", name="Extract").click()


def test_the_console_shows_a_fetched_page(api, key, site, page):
    page.goto(api.url)
    page.get_by_label("URL").fill(
        site.add("/a", (ROOT / "examples/pages/tide-tables.html").read_text())
    )
    submit(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("API key is wrong")
    submit(page, key)
    expect(page.locator("article h1")).to_have_text("Harbour prints new tide tables")
    expect(page.locator("article")).to_contain_text("two boats ran aground")
    expect(page.locator("#card")).to_contain_text("Quayside Post")
    expect(page.locator("#flags")).to_contain_text("Consumable")
    expect(page.locator("#sources")).to_contain_text("2026-03-05T09:30:00+01:00")
    for name, first_key in (("parse", "success"), ("html_parser", "title")):
        page.get_by_role("button", name=name, exact=True).click()
        assert next(iter(json.loads(page.locator("#code").inner_text()))) == first_key
    assert all(url.startswith((api.url, site.url)) for url in page.requested)


def test_pasted_html_stays_text_in_the_console_and_in_its_curl_command(api, key, page):
    head = f'<meta property=og:description content="{escape(ATTACK)}">'
    page.goto(api.url)
    page.get_by_role("button", name="HTML", exact=True).click()
    page.get_by_label("HTML").fill(article(escape(ATTACK), SENTENCES + ATTACK, head))
    submit(page, key)
    expect(page.locator("#card")).to_contain_text(ATTACK)
    assert page.evaluate("window.ran") is None
    assert page.locator("main script, main [onerror]").count() == 0

    page.get_by_role("button", name="curl").click()
    program("curl")
    output = run(
        "bash", "-c", page.locator("#code").inner_text(), env={"HTMLPARSE_KEY": key}
    ).stdout
    first, end = json.JSONDecoder().raw_decode(output)
    assert first["success"]
    assert json.loads(output[end:])["description"] == ATTACK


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
