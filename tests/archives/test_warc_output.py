"""`--warc`: what it keeps, what it leaves out, and what a kill does to it."""

import gzip
import json
import sys
from base64 import b64encode

import pytest

from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    assert_fails,
    crawl,
    htmlparse,
    program,
    read_records,
    run,
    scrapy_crawl,
    start,
)
from tests.support.records import documents
from tests.support.servers import (
    MODIFIED,
    SENTENCES,
    article,
    hang,
    redirect,
    reply,
    wait_until,
    with_validators,
)
from tests.support.warcs import answers_in, extracted

FORMATS = ("--formats", "parse,html_parser,markdown,details,structured,html")


def assert_clean(archive):
    checker = "import sys, warcio.cli; warcio.cli.main(sys.argv[1:])"
    result = run(sys.executable, "-c", checker, "check", "-v", archive)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert result.stdout.count("digest pass") == result.stdout.count("WARC-Record-ID") > 0


def in_order(records):
    return sorted(records, key=lambda each: (each["url"], each["html_parser"].get("title", "")))


@pytest.mark.parametrize("name", ["kept.warc.gz", "kept.warc"])
def test_every_answer_is_kept_and_extracts_to_the_same_documents(site, tmp_path, name):
    busy = iter([reply("<h1>Busy</h1>", 503), reply(article("At last"))])
    recent = article(body=f"<span class=date>Published 3 hours ago</span></p><p>{SENTENCES}")
    greek = article("Νέοι πίνακες").encode("iso-8859-7")
    urls = [
        site.add("/recent", reply(gzip.compress(recent.encode()), Content_Encoding="gzip")),
        site.add("/greek", reply(greek, Content_Type="text/html; charset=iso-8859-7")),
        site.add("/old", redirect("/new", 301)),
        site.add("/refresh", '<meta http-equiv=refresh content="0; url=/new">'),
        site.add("/busy", lambda handler: next(busy)(handler)),
        site.add("/wall", reply("<h1>One moment</h1>", 403, CF_Mitigated="challenge")),
        site.add("/huge", article(body="tide " * 30_000)),
        site.add("/a.gif", reply(b"GIF89a", Content_Type="image/gif")),
    ]
    bare = site.add("/bare", f"<p>{SENTENCES} <a href=more>More</a>")
    rows = [{"url": url} for url in urls]
    rows += [{"url": bare, "id": n, "title": f"Hint {n}", "base_url": urls[0]} for n in "ab"]
    archive, listed = tmp_path / name, "\n".join(map(json.dumps, rows))
    options = *ALLOW, *FORMATS, "--max-size", "100KB", "--warc", archive
    crawled, _ = extracted("-", *options, input=listed)
    again, said = extracted(archive, *FORMATS)

    assert_clean(archive)
    kept = answers_in(archive)
    paths = sorted(url.removeprefix(site.url) for url, *_ in kept)
    assert paths == sorted([*(hit.path for hit in site.hits), "/bare"])
    assert (urls[-1], b"GIF89a") in [(url, body) for url, _, _, body in kept]
    assert "1 not_html" in said
    pages = in_order(each for each in crawled if each["url"] != urls[-1])
    pages.sort(key=lambda each: (each["url"], each.get("id")))
    again.sort(key=lambda each: (each["url"], each.get("id")))
    assert list(map(documents, again)) == list(map(documents, pages))
    assert [each["parse"] for each in again] == [each["parse"] for each in pages]


def test_pages_that_were_found_extract_to_the_same_documents(site, tmp_path):
    story = site.add("/story", f"<p>{SENTENCES} <a href=/next>Next</a> <a href=/twin>Twin</a>")
    site.add("/twin", redirect("/story"))
    site.add("/next", redirect("/moved"))
    entry = f"<link>{story}</link><title>Tides</title><pubDate>{MODIFIED}</pubDate>"
    feed = f"<rss><channel><item>{entry}</item></channel></rss>"
    latest = site.add("/latest", reply(feed, Content_Type="application/rss+xml"))
    crawled, _ = extracted(latest, "--follow", *ALLOW, "--warc", tmp_path / "a.warc")
    hits = len(site.hits)
    again, _ = extracted(tmp_path / "a.warc", "--follow", "--state", tmp_path / "state.db", *ALLOW)

    parsed = {each["url"]: each["parse"] for each in again}
    assert parsed == {each["url"]: each["parse"] for each in crawled}
    assert parsed[story]["data"]["primaryContent"]["publishedAt"] == "2024-03-05T10:00:00.000Z"
    assert len(answers_in(tmp_path / "a.warc")) == len(site.hits) == hits


def test_it_holds_no_credential(site, tmp_path):
    def echo(handler):
        said = {"Set_Cookie": handler.headers["Cookie"], "X_Seen": handler.headers["X-Api-Key"]}
        handler.answer(article(), **said)

    site.add("/page", echo)
    secrets = {"Cookie": "sid=cookie-secret", "X-Api-Key": "key-secret", "Authorization": "t0ken"}
    url = site.add("/start", redirect("/page")).replace("//", "//ada:url-secret@")
    headers = f"DEFAULT_REQUEST_HEADERS={json.dumps(secrets)}"
    options = (*ALLOW, "--warc", tmp_path / "a.warc", "-s", headers)
    htmlparse("crawl", url, url.replace("start", "page"), *options)
    stored = (tmp_path / "a.warc").read_bytes()
    assert site.hits_on("/page")[0].headers["X-Api-Key"] == "key-secret"
    assert stored.count(b"outer bank") == 2
    for secret in (b"secret", b"t0ken", b"ada:", b64encode(b"ada:url-secret")):
        assert secret not in stored


@pytest.mark.parametrize("name", ["kept.warc.gz", "kept.warc"])
def test_it_is_whole_after_a_kill_and_a_resume(site, tmp_path, name):
    urls = [f"{site.url}/{number}" for number in range(250)]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    archive, output = tmp_path / name, tmp_path / "out.jsonl"
    command = "crawl", "urls.txt", *ALLOW, "--formats=html_parser", "-o", output, "--resume"
    with start(*HTMLPARSE, *command, "--warc", archive, cwd=tmp_path) as killed:
        wait_until(lambda: output.exists() and output.read_bytes().count(b"\n") > 20)
        killed.kill()
    # The worst moments: an answer stored and its record not yet, and an answer half stored.
    output.write_bytes(b"".join(output.read_bytes().splitlines(keepends=True)[:-1]))
    archive.write_bytes(archive.read_bytes() + archive.read_bytes()[:150])
    assert htmlparse(*command, "--warc", archive, cwd=tmp_path).returncode == 0

    assert_clean(archive)
    records, (again, _) = read_records(output.read_text()), extracted(archive, command[4])
    assert sorted(each["url"] for each in records) == sorted(urls)
    assert list(map(documents, in_order(again))) == list(map(documents, in_order(records)))


def test_earlier_answers_are_lost_only_when_asked(site, tmp_path):
    (tmp_path / "urls.csv").write_text(f"id,url\na,{site.url}/a\nb,{site.url}/b")
    archive = tmp_path / "a.warc.gz"

    def pages_after(*options):
        result = htmlparse("crawl", "urls.csv", *ALLOW, "--warc", archive, *options, cwd=tmp_path)
        return result, sum(status == 200 for _, status, *_ in answers_in(archive))

    assert pages_after("-o", "first.jsonl")[1] == 2
    refused, pages = pages_after("-o", "second.jsonl")
    assert_fails(refused, "a.warc.gz already holds answers")
    assert pages == 2
    assert pages_after("-o", "second.jsonl", "--resume")[1] == 4
    assert sorted(each["id"] for each in extracted(archive)[0]) == ["a", "a", "b", "b"]
    assert pages_after("--overwrite")[1] == 2
    assert_fails(htmlparse("crawl", archive, "--warc", archive), "both an input and the output")
    assert_fails(htmlparse("crawl", site.url, "--warc", "a.zip"), "end its name in .warc")


@pytest.mark.parametrize("first_end", ["finished", "killed", "output moved away"])
@pytest.mark.parametrize("shares_a_page", [False, True])
def test_crawls_that_share_a_warc_keep_each_others_pages(site, tmp_path, first_end, shares_a_page):
    archive = tmp_path / "k.warc.gz"

    def command(output, *paths):
        options = "-o", tmp_path / output, "--warc", archive, "--resume", "--formats=html_parser"
        one_by_one = "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1", "-s", "HTMLPARSE_WORKERS=1"
        return "crawl", *(site.url + path for path in paths), *ALLOW, *options, *one_by_one

    shared, output = ["/shared"] * shares_a_page, tmp_path / "a.jsonl"
    if shared:
        htmlparse(*command("b.jsonl", *shared))
    if first_end == "killed":
        site.add("/hang", hang)
        with start(*HTMLPARSE, *command("a.jsonl", *shared, "/a", "/hang")) as first:
            wait_until(lambda: output.exists() and output.read_text().count("\n") > len(shared))
            first.kill()
    else:
        htmlparse(*command("a.jsonl", *shared, "/a"))
    if first_end == "output moved away":
        output.unlink()
    second = "a.jsonl" if first_end == "output moved away" else "b.jsonl"
    assert htmlparse(*command(second, "/b")).returncode == 0
    kept = [url.removeprefix(site.url) for url, status, *_ in answers_in(archive) if status == 200]
    assert kept == [*shared, *shared, "/a", "/b"]
    assert_clean(archive)


def test_a_warc_that_cannot_be_written_stops_the_run(site, tmp_path):
    (full := tmp_path / "a.warc").symlink_to("/dev/full")
    if not full.exists():
        pytest.skip("this system has no /dev/full")
    result = htmlparse("crawl", site.url, *ALLOW, "--warc", full)
    assert_fails(result, "No space left")
    assert result.stdout == ""


def test_an_unchanged_page_is_kept_from_the_state_files_copy(site, tmp_path):
    url = site.add("/a", with_validators(article(), '"1"'))
    for name in ("first", "second"):
        options = "-a", f"urls={url}", "-a", f"state={tmp_path}/state.db", "-O", "-:jsonl"
        result = scrapy_crawl(*options, "-s", f"HTMLPARSE_WARC={tmp_path}/{name}.warc")
    assert [status for _, status, *_ in answers_in(tmp_path / "second.warc")] == [404, 304, 200]
    [record], ([again], _) = read_records(result.stdout), extracted(tmp_path / "second.warc")
    assert again["parse"] == record["parse"]


def test_a_rendered_page_is_kept_as_the_browser_showed_it(site, tmp_path):
    program("chromium")
    script = f"document.body.innerHTML = '<article><h1>Café</h1><p>{SENTENCES}</p></article>'"
    shell = f"<meta charset=latin1><body><div id=root></div><script>{script}</script>"
    url = site.add("/app", reply(shell.encode("latin-1")))
    record = crawl([url], "--render", "always", "--warc", tmp_path / "a.warc.gz")[url]
    hits = len(site.hits)
    [again], _ = extracted(tmp_path / "a.warc.gz", "--render", "always", *ALLOW)
    assert record["html_parser"]["headings"] == {"h1": ["Café"]}
    assert documents(again) == documents(record)
    assert len(site.hits) == hits
