"""What release 0.1.0 stored opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.stores.old_site import (
    LISTING,
    ROOT,
    RULES,
    serve,
    serve_book,
    serve_manual,
    serve_spellings,
)
from tests.support.api import Api
from tests.support.commands import content, htmlparse, outcome, read_records
from tests.support.redis import RedisServer
from tests.support.servers import article, reply


@pytest.fixture
def old(tmp_path):
    shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "list.csv").write_text(LISTING)
    return tmp_path


def paths(records):
    return sorted(record["url"].removeprefix(ROOT) for record in records)


def test_an_output_resumes_and_reports(old, site):
    before = (old / "out.jsonl").read_text()
    command = ("crawl", "list.csv", f"{ROOT}/new", *serve(site), "-o", "out.jsonl", "--resume")
    assert "skipped 5 resumed" in htmlparse(*command, cwd=old).stderr
    assert paths(read_records((old / "out.jsonl").read_text().removeprefix(before))) == ["/new"]
    assert htmlparse("report", "out.jsonl", cwd=old).returncode == 0


def test_a_summary_keeps_its_keys(old, site):
    htmlparse("crawl", "list.csv", *serve(site), "--summary", "new.json", cwd=old)
    then, now = (json.loads((old / n).read_text()) for n in ("out.jsonl.summary.json", "new.json"))
    varying = ("started_at", "seconds", "outputs")
    assert then.keys() <= now.keys()
    assert [key for key in then if then[key] != now[key] and key not in varying] == []


def test_a_state_file_makes_no_page_look_changed(old, site):
    command = ("crawl", "list.csv", *serve(site), "--state", "state.db", "--changed-only")
    assert paths(read_records(htmlparse(*command, cwd=old).stdout)) == ["/gone"]
    site.add(f"{ROOT}/plain", article("Edited"))
    assert paths(read_records(htmlparse(*command, cwd=old).stdout)) == ["/gone", "/plain"]


def test_a_state_files_copy_answers_a_304(old, site):
    result = htmlparse("crawl", f"{ROOT}/tagged", *serve(site), "--state", "state.db", cwd=old)
    assert [content(record)["title"] for record in read_records(result.stdout)] == ["Tagged"]
    assert site.hits_on(f"{ROOT}/tagged")[0].headers["If-None-Match"] == '"1"'


def test_a_queue_keeps_its_records_and_its_unfinished_entries(old, site):
    with RedisServer(old, "--appendonly", "no") as redis:
        assert (redis.status()["done"], redis.status()["waiting"]) == (5, 4)
        assert "Added 0" in redis.queue("add", old / "list.csv").stderr
        assert redis.queue("work", *serve(site)).returncode == 0
        records = {record["url"].removeprefix(ROOT): record for record in redis.exported()}
    assert {path: outcome(record) for path, record in records.items()} == {
        **dict.fromkeys(("/tagged", "/plain", "/shell", "/row", "/held", "/waiting"), "ok"),
        "http://quay.test/waiting": "ok",
        "/gone": "http_status",
        "not a url": "invalid_url",
    }
    assert (records["/waiting"]["id"], "markdown" in records["/waiting"]) == ("w-1", True)
    assert not site.hits_on(f"{ROOT}/plain")


def test_a_servers_database_keeps_its_keys_jobs_and_usage(old):
    with closing(sqlite3.connect(old / "server.db")) as database, database:
        database.execute("UPDATE jobs SET expires = 1e12")  # they last for a day
    key = (old / "api-key.txt").read_text().strip()
    assert "/parse" in htmlparse("usage", "--org", "acme", env={"HTMLPARSE_HOME": str(old)}).stdout
    with Api(old) as api:
        stored = api.parse(key, html="<p>Another page", jobId="job-1").json()
    assert stored["data"]["primaryContent"]["title"] == "Stored job"


@pytest.fixture
def changes(site, tmp_path):
    """Runs a job whose state file is of version 2."""
    shutil.copytree(Path(__file__).with_name("aa23b72"), tmp_path, dirs_exist_ok=True)
    proxy = serve_manual(site)

    def run(state, *arguments):
        options = (*proxy, "--state", state, "--changed-only")
        result = htmlparse("crawl", *arguments, *options, cwd=tmp_path)
        found = {
            r["url"].removeprefix(f"{ROOT}/manual/"): r["change"]
            for r in read_records(result.stdout)
        }
        return found if result.returncode == 0 else result.stderr

    return run


MANUAL = (f"{ROOT}/manual/", "--follow", "--formats", "markdown")


def test_a_state_file_of_version_2_tells_just_the_real_changes(changes, site):
    site.add(
        f"{ROOT}/manual/3", article("Chapter 3", "It has all been written anew, from end to end.")
    )
    site.add(f"{ROOT}/manual/5", reply("", 404))
    assert changes("manual.db", *MANUAL) == {"3": "changed", "5": "removed"}
    assert changes("manual.db", *MANUAL) == {}


def test_a_state_file_of_version_2_knows_a_bad_night(changes, site):
    site.routes |= {
        f"{ROOT}/manual/{number}": article("Ashore", "The crew is ashore tonight.")
        for number in range(8)
    }
    assert "of its 9 known pages, 8 are stand-ins" in changes("manual.db", *MANUAL)


def test_pages_that_version_2_knew_under_other_rules_are_not_new_or_removed(changes, site):
    serve_spellings(site)
    follow, feed = (f"{ROOT}/s/", "--follow"), ("--feed", f"{ROOT}/s/feed")
    assert changes("spellings.db", *follow) == {f"{ROOT}/s/p?pk_id={n}": "new" for n in (1, 2)}
    assert changes("spellings.db", *follow) == changes("spellings.db", *feed) == {}
    site.add(f"{ROOT}/s/b", article("b", "It has all been written anew, from end to end."))
    assert changes("spellings.db", *feed) == {f"{ROOT}/s/b": "changed"}


def test_a_date_of_publication_in_version_2_spares_no_request(changes, site):
    site.add(f"{ROOT}/manual/1", article("Corrected"))
    assert changes("feed.db", "--feed", f"{ROOT}/feed") == {"1": "changed"}


def test_fields_that_version_2_did_not_compare_are_written_once(changes, tmp_path):
    (tmp_path / "rules.toml").write_text(RULES)
    job = ("rules.db", f"{ROOT}/manual/1", f"{ROOT}/manual/2", "--rules", "rules.toml")
    assert [changes(*job), changes(*job)] == [{"1": "unchanged", "2": "unchanged"}, {}]


def test_a_killed_crawl_with_a_link_store_and_a_state_file_resumes(changes, site, tmp_path):
    assert changes("killed.db", *MANUAL, "-o", "killed.jsonl", "--resume") == {}
    assert {hit.path for hit in site.hits} == {f"{ROOT}/robots.txt", f"{ROOT}/manual/7"}
    assert len(read_records((tmp_path / "killed.jsonl").read_text())) == 10
    assert changes("killed.db", *MANUAL) == {}


def test_a_queue_whose_worker_was_killed_while_following_goes_on(site, tmp_path):
    """It has --max-depth 2 and --max-pages 9. Page `b` had been counted, and not yet stored."""
    shutil.copy(Path(__file__).with_name("aa23b72") / "dump.rdb", tmp_path)
    with RedisServer(tmp_path, "--appendonly", "no") as redis:
        assert (redis.status()["done"], redis.status()["in_progress"]) == (5, 4)
        assert redis.queue("work", *serve_book(site)).returncode == 0
        names = [path.removeprefix("/book/") for path in paths(redis.exported())]
        limits = {name: limit["links"] for name, limit in redis.status()["limits"].items()}
    assert {"", "a", "a1", "b", "b1", "c"} <= set(names)
    assert len(names) == len(set(names)) == 9
    assert limits == {"max_depth": 5, "max_pages": 1}
    assert not any(site.hits_on(f"{ROOT}/book/{name}") for name in ("", "a", "a1", "b1"))
