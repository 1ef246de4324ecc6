"""The crawl report in Chromium, and the lists of URLs that it points to."""

import gzip
import json
import sys
from html import escape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from htmlparse_spiders import extract
from htmlparse_spiders.errors import Code
from htmlparse_spiders.extraction.verdicts.evidence import Restriction
from htmlparse_spiders.report.causes import FAILURES, WALLS
from tests.support.browser import MARKUP
from tests.support.commands import ALLOW, HTMLPARSE, ROOT, assert_fails, htmlparse, run
from tests.support.servers import SENTENCES, Site, article, hang, reply

SHELL = "<title>App</title><div id=root></div><script src=app.js></script>"
CHALLENGE = "<title>Just a moment...</title><p>Checking your browser before accessing the site."
GOOD = extract(article(), formats="parse,details")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A crawl's output, its site, and its URLs by the outcome that each should have."""
    with Site() as site:
        wall = (ROOT / "examples/pages/members-only.html").read_text()
        urls = {
            "readable": [site.add("/a", article(head="<meta property=og:image content=/i>"))],
            "http_404": [site.add(f"/gone/{n}", reply("", 404)) for n in range(12)],
            "timeout": [site.add("/slow", hang)],
            "dns": ["http://nowhere.test/"],
            "script_shell": [site.add("/app", SHELL)],
            "subscription-required": [site.add("/wall", wall)],
            "bot-detected": [site.add("/check", reply(CHALLENGE, 403))],
            "no_content": [
                site.add("/soft", "<title>Page not found</title><h1>Page not found</h1>")
            ],
        }
        out = tmp_path_factory.mktemp("mixed") / "it's $(out).jsonl"
        options = ("--timeout", 3, "-s", "RETRY_TIMES=0", "-o", out)
        htmlparse("crawl", *(url for each in urls.values() for url in each), *ALLOW, *options)
        yield out, site, urls


def show(page, records, *options):
    result = htmlparse("report", records, *options)
    assert result.returncode == 0, result.stderr
    page.goto(Path(result.stdout.strip()).as_uri())


def section(page, title):
    heading = page.get_by_role("heading", name=title)
    return " ".join(page.locator("section", has=heading).inner_text().split())


def listed(records, outcomes):
    result = htmlparse("report", records, "--urls", outcomes)
    assert result.returncode == 0, result.stderr
    return sorted(result.stdout.splitlines())


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def failure(url, message="No such host."):
    return {"url": url, "fetch": None, "error": {"code": "dns", "message": message}}


def test_each_cause_has_its_count_message_pages_and_remedy(mixed, page):
    out, _, urls = mixed
    show(page, out)
    for title, texts in {
        "What to fix": ["HTTP 404 Not Found 12 63.2%"],
        "HTTP 404": ["12 records", "and 2 more", "--urls http_404"],
        "Out of time": [*urls["timeout"], "--retry-failed", "--timeout 30"],
        "No such host": [*urls["dns"], "nowhere.test"],
        "Empty until": [*urls["script_shell"], "htmlparse crawl - --render auto"],
        "A paywall": urls["subscription-required"],
        "A bot check": [*urls["bot-detected"], "403", "stands in place of the page"],
        "No content": [*urls["no_content"], "does not exist"],
        "By host": ["127.0.0.1 http_404 (12)", "and 3 more 17 of 18"],
        "Walls": ["subscription-required 1"],
        **{title: ["Not measured"] for title in ("Broken", "Limits", "Changes", "Least confident")},
    }.items():
        assert [text for text in texts if text not in section(page, title)] == []
    figures = " ".join(page.locator(".figures").inner_text().split())
    assert figures == "19 records 1 readable on their own (5.3%) 3 not readable 15 failed"
    assert page.requested == [page.url]
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_every_url_is_listed_under_its_outcome(mixed):
    out, _, urls = mixed
    for outcome, expected in urls.items():
        assert listed(out, outcome) == sorted(expected)
    assert listed(out, "DNS, timeout") == sorted(urls["dns"] + urls["timeout"])
    assert listed(out, "http_status") == sorted(urls["http_404"] + urls["bot-detected"])
    assert listed(out, "tls") == []
    assert_fails(htmlparse("report", out, "--urls", "slow"), "unknown outcome 'slow'")
    assert_fails(htmlparse("report", out, "--urls", "changed"), "the crawl needs `--state`")


def test_a_command_in_the_report_runs_as_it_stands(mixed, page, tmp_path):
    out, site, urls = mixed
    show(page, out)
    site.add("/slow", article())
    command = f"{page.locator('#timeout kbd').inner_text()} {' '.join(ALLOW)}"
    path = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    run("bash", "-c", command, cwd=tmp_path, env=path)
    assert listed(tmp_path / "again-timeout.jsonl", "readable") == urls["timeout"]


def test_a_followed_site_has_its_broken_links_changes_and_limits(site, page, tmp_path):
    links = "".join(f" <a href={name}>{name}</a>" for name in ("a", "b", "c", "typo"))
    home = site.add("/", article(body=SENTENCES + links))
    site.add("/a", article("A", f"{SENTENCES} <a href=deep>More</a>"))
    site.add("/typo", reply("", 404))
    out, summary = tmp_path / "out.jsonl", tmp_path / "out.jsonl.summary.json"
    command = ("crawl", home, *ALLOW, "--follow", "--max-depth", 1, "--formats", "markdown")
    command += ("--state", tmp_path / "state.db", "-o", out, "--overwrite", "--summary", summary)
    htmlparse(*command)
    removed, changed = site.add("/b", reply("", 410)), site.add("/c", article(body=SENTENCES * 2))
    htmlparse(*command)

    show(page, out)
    assert f"Cause {home} {home}typo " in section(page, "Broken links")
    assert f"max_depth 1 {home}deep Raise --max-depth" in section(page, "Limits reached")
    assert f"Changed {changed}" in section(page, "Changes")
    assert f"Removed {removed}" in section(page, "Changes")
    assert "Not measured: the crawl needs parse" in section(page, "Walls")
    expect(page.locator(".figures")).to_contain_text("readable: not measured")
    assert listed(out, "broken_link") == [f"{home}typo"]
    assert listed(out, "removed,changed") == [removed, changed]

    cut = write(tmp_path / "cut", [json.loads(summary.read_text()) | {"status": "interrupted"}])
    show(page, out, "--summary", cut)
    expect(page.get_by_role("alert")).to_contain_text("--resume")
    assert_fails(htmlparse("report", out, "--summary", out), "is not a summary")


def test_the_least_confident_start_at_zero(page, tmp_path):
    records = [
        GOOD | {"url": f"http://a.test/{n}", "details": GOOD["details"] | details}
        for n, details in enumerate(
            [{"confidence": 0.9}, {"confidence": 0.5}, {"confidence": 0.0, "word_count": 0}]
        )
    ]
    show(page, write(tmp_path / "out.jsonl", records))
    table = page.locator("section", has_text="Least confident")
    assert table.locator("a").all_inner_texts() == ["http://a.test/2", "http://a.test/1"]


def test_text_from_pages_and_lists_stays_text(page, tmp_path):
    doubtful = extract(article(escape(MARKUP)), url="http://a.test/", formats="parse,details")
    doubtful["details"]["confidence"] = 0.1
    odd = failure(f"javascript:{MARKUP}\n\x1b[2J\ud800", MARKUP)
    odd["origin"] = {"via": "link", "from": f"http://a.test/{MARKUP}"}
    out = write(tmp_path / "out.jsonl", [doubtful, odd])
    show(page, out)
    for title in ("No such host", "Broken links", "Least confident"):
        assert MARKUP in section(page, title)
    assert page.locator("main script, main img, a[href^=javascript]").count() == 0
    assert listed(out, "failed") == [f"javascript:{MARKUP}%0A%1B[2J?"]


def test_replaced_failures_and_torn_lines_are_left_out(tmp_path):
    url = "http://a.test/"
    out = write(tmp_path / "out.jsonl", [failure(url), GOOD | {"url": url}, failure(None), [1]])
    with out.open("a") as file:
        file.write('{"url": "torn')
    assert (listed(out, "failed"), listed(out, "ok")) == ([], [url])
    report = htmlparse("report", out, "-o", "-").stdout
    assert "2 records from 2 hosts; unreadable lines left out: 2" in report
    assert_fails(htmlparse("report", ROOT / "README.md"), "holds no records")
    assert_fails(htmlparse("report", out, "--urls", "ok", "-o", out), "both the input and")


def test_a_run_that_met_no_change_has_a_report_too(tmp_path):
    out = write(tmp_path / "out.jsonl", [])
    assert listed(out, "new,changed") == []
    assert "0 records from 0 hosts" in htmlparse("report", out, "-o", "-").stdout


def test_every_way_of_saving_records_reads_alike(mixed, tmp_path):
    out, _, urls = mixed
    records = [json.loads(line) for line in out.read_text().splitlines()]
    htmlparse("export", out, "-o", tmp_path / "own.json.gz")
    (tmp_path / "indented.json").write_text(json.dumps(records, indent=1))
    (tmp_path / "joined.json").write_text(json.dumps(records))
    (tmp_path / "out.jsonl.gz").write_bytes(gzip.compress(out.read_bytes()))
    (tmp_path / "crlf.jsonl").write_text(out.read_text(), "utf-8-sig", newline="\r\n")
    for path in tmp_path.iterdir():
        assert listed(path, "http_404") == sorted(urls["http_404"]), path.name
    piped = htmlparse("report", "/dev/stdin", "--urls", "dns", input=out.read_text())
    assert piped.stdout.split() == urls["dns"]


def test_a_large_crawl_has_a_small_report_and_a_whole_list(tmp_path):
    out = write(tmp_path / "out.jsonl", (failure(f"http://{n}.test/") for n in range(10_000)))
    report = htmlparse("report", out, "-o", "-").stdout
    assert "and 9,990 more" in report
    assert "and 9,980 more" in report
    assert len(report) < 20_000
    assert len(listed(out, "dns")) == 10_000
    result = run("bash", "-c", '"$@" | head -1', "-", *HTMLPARSE, "report", out, "--urls", "dns")
    assert (result.stdout, result.stderr) == ("http://0.test/\n", "")


def test_every_error_and_wall_has_advice():
    assert (list(FAILURES), sorted(WALLS)) == (list(Code), sorted(Restriction))
