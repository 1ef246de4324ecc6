import json
import sqlite3

import pytest

from tests.stores.old_site import SHELL
from tests.support.commands import (
    ALLOW,
    assert_fails,
    content,
    htmlparse,
    outcome,
    program,
    read_records,
)
from tests.support.servers import MODIFIED, SENTENCES, article, redirect, reply, with_validators

ONE_ATTEMPT = ("-s", "RETRY_TIMES=0")


def emitted(site, tmp_path, *options):
    urls = [site.url + path for path in site.routes]
    result = htmlparse("crawl", *urls, *ALLOW, "--state", tmp_path / "state.db", *options)
    assert result.returncode == 0, result.stderr
    return {record["url"].removeprefix(site.url): record for record in read_records(result.stdout)}


def test_only_new_changed_or_failed_pages_are_emitted(site, tmp_path):
    site.add("/tagged", with_validators(article(), '"1"'))
    site.add("/edited", with_validators(article(), '"1"'))
    site.add("/new-advert", article() + "<script>advert(1)</script>")
    site.add("/gone", reply("", 404))
    assert len(emitted(site, tmp_path, "--changed-only")) == 4

    site.add("/edited", with_validators(article(body=f"{SENTENCES} One more line."), '"2"'))
    site.add("/new-advert", article() + "<script>advert(2)</script>")
    site.add("/new", article())
    assert set(emitted(site, tmp_path, "--changed-only")) == {"/edited", "/new", "/gone"}
    asked = site.hits_on("/tagged")[-1].headers
    assert (asked["If-None-Match"], asked["If-Modified-Since"]) == ('"1"', MODIFIED)
    assert set(emitted(site, tmp_path, "--changed-only")) == {"/gone"}


def test_a_new_headline_is_a_change_though_markdown_does_not_show_it(site, tmp_path):
    records = []
    for headline in ("Ferries in winter", "Ferries in summer"):
        site.add("/a", article(headline))
        records.append(emitted(site, tmp_path, "--formats", "markdown")["/a"])
    assert records[0]["markdown"] == records[1]["markdown"]
    assert records[1]["change"] == "changed"


def test_without_changed_only_an_unchanged_page_still_gets_its_whole_record(site, tmp_path):
    site.add("/a", with_validators(article("Grüße"), '"1"'))
    first, _, third = (emitted(site, tmp_path)["/a"] for _ in range(3))
    assert [hit.headers["If-None-Match"] for hit in site.hits_on("/a")] == [None, '"1"', '"1"']
    assert (content(third), third["error"]) == (content(first), None)


def test_a_page_is_seen_only_once_its_record_is_stored(site, tmp_path):
    url = site.add("/a", with_validators(article(), '"1"'))
    options = ("--state", tmp_path / "state.db", "--changed-only", "-o", "/dev/full:jsonl")
    assert_fails(htmlparse("crawl", url, *ALLOW, *options), "No space left")
    assert set(emitted(site, tmp_path, "--changed-only")) == {"/a"}


def test_a_state_file_of_another_kind_or_a_later_version_is_refused(site, tmp_path):
    site.add("/a", article())
    emitted(site, tmp_path)
    sqlite3.connect(tmp_path / "state.db").execute("PRAGMA user_version = 99")
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE theirs (x)")
    for name, cause in (("state.db", "newer htmlparse"), ("other.db", "another kind")):
        assert_fails(htmlparse("crawl", site.url, "--state", tmp_path / name), cause)


def files(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.glob("*/*")}


@pytest.mark.parametrize("formats", ["parse,html_parser,details,markdown", "markdown"])
def test_a_failure_replaces_no_good_file_and_the_page_is_written_again(site, tmp_path, formats):
    pages = tmp_path / "pages"
    options = ("--changed-only", "--output-dir", pages, "--formats", formats, *ONE_ATTEMPT)
    site.add("/steady", article())
    site.add("/a", good := with_validators(article(), '"1"'))
    emitted(site, tmp_path, *options)
    before = files(pages)

    site.add("/a", reply(article("Back soon", "We are mending the site. " * 20), 503))
    assert outcome(emitted(site, tmp_path, *options)["/a"]) == "http_status"
    assert files(pages) == before

    site.add("/a", good)
    assert [outcome(record) for record in emitted(site, tmp_path, *options).values()] == ["ok"]
    assert emitted(site, tmp_path, *options) == {}


def test_a_failures_file_is_replaced_by_whatever_comes_next(site, tmp_path):
    site.add("/steady", article())
    for status in (404, 410, 200):
        site.add("/a", reply(article(), status))
        emitted(site, tmp_path, "--output-dir", tmp_path / "pages")
        [file] = tmp_path.glob("pages/parse/*-a-*")
        assert json.loads(file.read_text())["data"]["scrape"]["httpStatus"] == status


def test_retry_failed_writes_a_page_whose_failure_the_state_file_never_saw(site, tmp_path):
    url, out = site.add("/a", good := with_validators(article(), '"1"')), tmp_path / "out.jsonl"
    emitted(site, tmp_path, "--changed-only")
    site.add("/a", reply("", 404))
    htmlparse("crawl", url, *ALLOW, "-o", out)  # as a killed run leaves things
    site.add("/a", good)
    emitted(site, tmp_path, "--changed-only", "-o", out, "--retry-failed")
    assert list(map(outcome, read_records(out.read_text()))) == ["ok"]


def test_what_is_remembered_holds_only_for_the_options_that_made_it(site, tmp_path):
    program("chromium")
    rules = tmp_path / "rules.toml"
    rules.write_text('["*"]\nauthor = "h1"')
    site.add("/shell", with_validators(SHELL, '"1"'))
    script = f"root.innerHTML = '<h1>Tides</h1><p>{SENTENCES * 4}</p>'"
    site.default = reply(script, Content_Type="text/javascript")
    options = ["--changed-only"]
    emitted(site, tmp_path, *options)
    front_matter = ("--front-matter", "--output-dir", tmp_path / "pages")
    formats = ("--formats", "parse,markdown")
    for more in (formats, front_matter, ("--rules", rules), ("--render", "auto")):
        assert emitted(site, tmp_path, *options) == {}
        options += more
        record = emitted(site, tmp_path, *options)["/shell"]
    assert "outer bank" in record["markdown"]
    rules.write_text('# a comment is no change\n["*"]\nauthor = "h1"')
    assert emitted(site, tmp_path, *options) == {}


def test_a_changed_link_or_picture_is_a_change_and_a_token_is_not(site, tmp_path):
    edits = {
        "/link": ("<a href=/v1.pdf>Tables</a>", "<a href=/v2.pdf>Tables</a>"),
        "/query": ("<a href=/get?id=1>Tables</a>", "<a href=/get?id=2>Tables</a>"),
        "/picture": ("<img src=/a.jpg width=600>", "<img src=/b.jpg width=600>"),
        "/campaign": ("<a href=/a?utm_id=1&id=1>Map</a>", "<a href=/a?id=1&fbclid=x>Map</a>"),
        "/session": ("<a href=/a;jsessionid=1A>Map</a>", "<a href=/a;jsessionid=2B>Map</a>"),
        "/signed": ("<img src=/a.jpg?token=1 width=600>", "<img src=/a.jpg?token=2 width=600>"),
    }
    for version in (0, 1):
        for path, parts in edits.items():
            site.add(path, article(body=f"{SENTENCES} {parts[version]} {SENTENCES[::-1]}"))
        found = emitted(site, tmp_path, "--changed-only")
    assert set(found) == {"/link", "/query", "/picture"}


def test_conditions_go_only_to_the_page_that_they_came_from(site, tmp_path):
    site.default = lambda handler: with_validators(article(handler.path), '"1"')(handler)
    for target in ("/old", "/new"):
        site.add("/a", redirect(target))
        assert content(emitted(site, tmp_path, "--changed-only")["/a"])["title"] == target
    assert emitted(site, tmp_path, "--changed-only") == {}
    assert [hit.headers["If-None-Match"] for hit in site.hits_on("/new")] == [None, '"1"']
