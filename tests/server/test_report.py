"""The crawl report in Chromium, and the lists of URLs that it points to."""

import gzip
import json
import re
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
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    ROOT,
    assert_fails,
    htmlparse,
    read_records,
    run,
    start,
)
from tests.support.servers import SENTENCES, Site, article, hang, reply, wait_until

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
        "Out of time": urls["timeout"],
        "Run again": ["--timeout 30", "-s RETRY_TIMES=0", "--retry-failed"],
        "No such host": [*urls["dns"], "nowhere.test"],
        "Empty until": [*urls["script_shell"], "| htmlparse crawl - ", "--render auto"],
        "A paywall": urls["subscription-required"],
        "A bot check": [*urls["bot-detected"], "403", "stands in place of the page"],
        "No content": [*urls["no_content"], "does not exist"],
        "By host": ["127.0.0.1 http_404 (12)", "and 3 more 17 of 18"],
        "Walls": ["subscription-required 1"],
        **{title: ["Not measured"] for title in ("Broken", "Changes", "Least confident")},
    }.items():
        assert [text for text in texts if text not in section(page, title)] == []
    figures = " ".join(page.locator(".figures").inner_text().split())
    assert figures == "19 records 1 readable (5.3%) 3 not readable 15 failed"
    assert page.requested == [page.url]
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for target in page.locator("main a[href^='#']").all():
        expect(page.locator(f"[id='{target.get_attribute('href')[1:]}']")).to_have_count(1)


def test_every_url_is_listed_under_its_outcome(mixed):
    out, _, urls = mixed
    for outcome, expected in urls.items():
        assert listed(out, outcome) == sorted(expected)
    assert listed(out, "DNS, timeout") == sorted(urls["dns"] + urls["timeout"])
    assert listed(out, "http_status") == sorted(urls["http_404"] + urls["bot-detected"])
    assert listed(out, "tls") == []
    assert_fails(htmlparse("report", out, "--urls", "slow"), "unknown outcome 'slow'")
    assert_fails(htmlparse("report", out, "--urls", "changed"), "the crawl needs `--state`")


def run_commands(page, folder):
    """Each of the report's commands twice, as its button copies it."""
    page.context.grant_permissions(["clipboard-read"])
    path = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    commands = page.locator(".command kbd").all_inner_texts()
    page.get_by_role("button", name="Copy").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == commands[0]
    # The retry comes last, since it empties the others' lists.
    for command in sorted(commands * 2, key=commands.index, reverse=True):
        result = run("bash", "-o", "pipefail", "-c", command, cwd=folder, env=path)
        assert result.returncode == 0, (command, result.stderr)


def test_the_reports_commands_run_twice_as_they_stand(site, page, tmp_path):
    entry = '<li><h2><a href="/story{0}">The harbour, part {0}</a></h2><p>{1}…</li>'
    entries = "".join(entry.format(n, SENTENCES[:120]) for n in range(8))
    site.add("/tag/a/", f"<title>Tag: Harbour</title><main><h1>Tag: Harbour</h1><ul>{entries}")
    site.add("/busy", reply("", 503))
    (folder := tmp_path / "it's here").mkdir()
    rows = [f"{site.url}{path},{n}" for n, path in enumerate(("/a", "/busy", "/tag/a/"))]
    (folder / "list.csv").write_text("\n".join(["link,rank", *rows]))
    (folder / "shell.html").write_text(SHELL)
    options = "--url-column", "link", "--formats", "parse", "-s", "RETRY_TIMES=0", *ALLOW
    secrets = "--header", "X-Key: sesame", "-s", "AWS_SECRET_ACCESS_KEY=sesame"
    htmlparse("crawl", "list.csv", "shell.html", *options, *secrets, "-o", "out.jsonl", cwd=folder)
    show(page, out := folder / "out.jsonl")
    assert "secret: --header, -s AWS_SECRET_ACCESS_KEY" in section(page, "Run again")
    assert not any(b"sesame" in file.read_bytes() for file in folder.iterdir())
    assert "htmlparse crawl" not in section(page, "Empty until")

    site.add("/busy", article())
    run_commands(page, tmp_path)
    records = read_records(out.read_text())
    assert [r["input"] for r in records if r["url"] == f"{site.url}/busy"] == [{"rank": "1"}]
    assert listed(out, "failed") == []
    assert listed(folder / "again-index.jsonl", "index") == [f"{site.url}/tag/a/"]


def test_a_followed_site_has_its_broken_links_changes_and_limits(site, page, tmp_path):
    names = ("a", "b", "c", "typo", "soft", "lost.pdf")
    home = site.add("/", article(body=SENTENCES + "".join(f" <a href={n}>{n}</a>" for n in names)))
    site.add("/a", article("A", f"{SENTENCES} <a href=deep>More</a> <a href=typo#top>Typo</a>"))
    site.add("/soft", "<title>Page not found</title><h1>Page not found</h1>")
    site.add("/typo", reply("", 404))
    site.add("/lost.pdf", reply("", 404))
    site.add("/b", article("B"))
    out = tmp_path / "out.jsonl"
    command = ("crawl", home, *ALLOW, "--follow", "--max-depth", 1)
    command += ("--state", tmp_path / "state.db", "-o", out, "--overwrite")
    htmlparse(*command)
    removed, changed = site.add("/b", reply("", 410)), site.add("/c", article(body=SENTENCES * 2))
    htmlparse(*command)

    show(page, out)
    assert f"{home}typo The server answered 404 Not Found. {home} {home}a" in section(
        page, "Broken"
    )
    assert f"max_depth 1 {home}deep Raise --max-depth" in section(page, "Passed over")
    assert f"Title {changed}" in section(page, "Changes")
    assert f"Removed Title {removed}" in section(page, "Changes")
    broken = [home + name for name in ("b", "lost.pdf", "soft", "typo")]
    assert listed(out, "broken_link") == broken
    pairs = htmlparse("report", out, "--broken-links").stdout.splitlines()
    assert pairs == [*(f"{link}\t{home}" for link in broken), f"{home}typo\t{home}a"]
    assert listed(out, "removed,changed") == [removed, changed]
    page.set_viewport_size({"width": 360, "height": 740})
    for cell in page.locator(".stacked td").all():
        assert cell.bounding_box()["width"] > 250

    htmlparse(*command, "--changed-only", "--formats", "markdown")
    show(page, out)
    assert "the links on unchanged pages" in section(page, "Broken links")
    assert "Not measured: the crawl needs parse" in section(page, "Walls")
    expect(page.locator(".figures")).to_contain_text("readable: not measured")


def test_another_runs_summary_is_not_believed(site, page, tmp_path):
    out, summary = tmp_path / "out.jsonl", tmp_path / "out.jsonl.summary.json"
    command = ("crawl", site.url + "/a", site.url + "/b", *ALLOW, "-o", out, "--overwrite")
    htmlparse(*command[:2], *command[3:], "--summary", summary)
    finished = json.loads(summary.read_text())
    write(summary, [finished | {"status": "interrupted"}])
    show(page, out, "--summary", summary)
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    expect(page.locator(".figure").first).to_have_text("1record")

    htmlparse(*command)
    show(page, out)
    expect(page.get_by_role("alert")).to_have_count(0)

    write(summary, [finished])
    site.add("/b", hang)
    with start(*HTMLPARSE, *command, "--timeout", 60) as crawl:
        wait_until(lambda: out.read_text().count("\n") == 1)
        crawl.kill()
    show(page, out)
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    assert "--retry-failed" in section(page, "Run again")
    assert_fails(htmlparse("report", out, "--summary", out), "is not a summary")


def test_the_least_confident_show_their_text_and_their_file(page, tmp_path):
    (tmp_path / "a.html").write_text(article(body=f"First. {SENTENCES * 5} Last."))
    options = "--formats=markdown,details", "--output-dir=files", "-o", "out.jsonl"
    htmlparse("crawl", "a.html", *options, cwd=tmp_path)
    [record] = read_records((out := tmp_path / "out.jsonl").read_text())
    note = json.loads((tmp_path / ".out.jsonl.run").read_text())
    changes = [{"confidence": 0.9}, {"confidence": 0.799}, {"confidence": 0.0, "word_count": 0}]
    write(out, [record | {"details": record["details"] | each} for each in changes])
    note["summary"]["output_bytes"] = out.stat().st_size
    write(tmp_path / ".out.jsonl.run", [note])
    show(page, out)
    [row] = page.locator("#least-confident tr:has(td)").all_inner_texts()
    assert re.search(r"First\. .* \[…] .* Last\.\s+\d+\s+0\.79$", row)
    [file] = (tmp_path / "files/markdown").iterdir()
    expect(page.get_by_role("link", name="its file")).to_have_attribute("href", file.as_uri())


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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_behind_standard_output_is_one_error(tmp_path):
    out = write(tmp_path / "out.jsonl", [failure("http://a.test/")])
    command = (*HTMLPARSE, "report", out, "--urls", "dns")
    result = run("bash", "-c", '"$@" > /dev/full', "-", *command, env={"PYTHONUNBUFFERED": ""})
    assert_fails(result, "cannot write to standard output")
    assert result.returncode == 1


def test_every_error_and_wall_has_advice():
    assert (list(FAILURES), sorted(WALLS)) == (list(Code), sorted(Restriction))
