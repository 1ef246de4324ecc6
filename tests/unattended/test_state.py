import sqlite3

from tests.support.commands import ALLOW, assert_fails, content, htmlparse, read_records
from tests.support.servers import MODIFIED, SENTENCES, article, reply, with_validators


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
