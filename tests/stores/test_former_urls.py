"""Release aa23b72 stored URLs with their credentials, and knew pages by them."""

import shutil
from pathlib import Path

import pytest

from tests.stores.old_site import LOGIN, ROOT, serve_private
from tests.support.commands import htmlparse, outcome, read_records
from tests.support.redis import RedisServer
from tests.support.servers import reply

MANUAL = (f"{LOGIN}/manual/", "--follow", "--formats", "markdown")
PAGES = [f"{ROOT}/manual/{name}" for name in ("", 0, 1, 7)]


@pytest.fixture
def old(tmp_path):
    shutil.copytree(Path(__file__).with_name("aa23b72-login"), tmp_path, dirs_exist_ok=True)
    return tmp_path


def test_a_state_file_and_its_files_move_over(old, site):
    options = ("--state", "state.db", "--changed-only", "--output-dir", "files", "--front-matter")
    command = ("crawl", *MANUAL, "--feed", f"{LOGIN}/feed", *serve_private(site), *options)
    site.add(f"{ROOT}/manual/1", reply("", 404))
    records = read_records(htmlparse(*command, cwd=old).stdout)
    assert [(record["url"], record["change"]) for record in records] == [(PAGES[2], "removed")]
    files = list(old.glob("files/*/*"))
    assert len(files) == 4
    for path in (old / "state.db", *files):
        assert b"old-pass" not in path.name.encode() + path.read_bytes()
    # From now on, the password may come from anywhere.
    (old / "netrc").write_text("machine harbour.test login ann password old-pass")
    result = htmlparse(*(word.replace(LOGIN, ROOT) for word in command), "--netrc=netrc", cwd=old)
    assert (result.returncode, result.stdout) == (0, "")


def test_a_killed_crawl_resumes(old, site):
    before = (old / "killed.jsonl").read_text()
    htmlparse("crawl", *MANUAL, *serve_private(site), "-o", "killed.jsonl", "--resume", cwd=old)
    [new] = read_records((old / "killed.jsonl").read_text().removeprefix(before))
    assert (new["url"], outcome(new)) == (PAGES[3], "ok")
    exported = htmlparse("export", "killed.jsonl", cwd=old).stdout
    assert sorted(record["url"] for record in read_records(exported)) == PAGES
    assert b"old-pass" not in exported.encode() + (old / "killed.jsonl.links").read_bytes()


def test_a_queue_goes_on(old, site):
    with RedisServer(old, "--appendonly", "no") as redis:
        assert redis.queue("work", *serve_private(site), "--header", "X-Key: 1").returncode == 0
        assert "Added 0" in redis.queue("add", *MANUAL).stderr
        records = redis.exported()
    assert sorted((r["url"], outcome(r)) for r in records) == [(url, "ok") for url in PAGES]
    assert site.hits_on(PAGES[3])[0].headers["X-Key"] == "1"
    assert "old-pass" not in str(records)
