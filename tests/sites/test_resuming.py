import random
import shutil
import sqlite3
import time

import pytest

from tests.sites.linked import CHEAP, build, by_path, page, tagged, tree
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    ONE_WORKER,
    assert_fails,
    htmlparse,
    outcome,
    read_records,
    start,
)
from tests.support.servers import redirect, reply, wait_until


def slowly(route):
    return lambda handler: time.sleep(0.02) or route(handler)


@pytest.fixture
def job(site, tmp_path):
    class Job:
        out, store = tmp_path / "out.jsonl", tmp_path / "out.jsonl.links"
        command = ("crawl", f"{site.url}/", "--follow", *ALLOW, *CHEAP, "-o", out, "--resume")

        def lines(self):
            return self.out.read_bytes().count(b"\n") if self.out.exists() else 0

        def kill_after(self, lines, *options):
            goal = self.lines() + lines
            with start(*HTMLPARSE, *self.command, *ONE_WORKER, *options) as process:
                wait_until(lambda: self.lines() >= goal)
                process.kill()

        def finish(self, *options):
            result = htmlparse(*self.command, *options)
            assert result.returncode == 0, result.stderr
            self.stderr = result.stderr
            return by_path(site, read_records(self.out.read_text()))

    build(site, tree(200), lambda body: slowly(tagged(body)))
    return Job()


def test_kills_at_any_moment_leave_the_same_pages_and_a_whole_state(site, job, follow, tmp_path):
    pages = set(site.routes)
    site.add("/199", page("Last", "index.html", "old", "missing"))
    site.routes["/index.html"] = site.routes["/"]
    site.add("/old", redirect("/5", 301))
    state, generator = ("--state", tmp_path / "state.db"), random.Random(3)
    for number in range(5):
        job.kill_after(generator.randrange(1, 30), *state)
        if number % 2:  # as a kill in the middle of a write leaves it
            with job.out.open("r+b") as file:
                file.truncate(job.out.stat().st_size - generator.randrange(1, 300))
    assert job.lines() < 200
    assert set(job.finish(*state)) == pages | {"/missing"}
    assert "read again" not in job.stderr
    assert len(site.hits_on("/")) <= 2
    assert follow("/", *state, "--changed-only").changes == {}


def test_a_limit_cuts_the_same_pages_after_a_kill(job, follow):
    whole = follow("/", "--max-pages", "70").records
    job.kill_after(20, "--max-pages", "70")
    assert (set(job.finish("--max-pages", "70")), len(whole)) == (set(whole), 70)
    assert len(job.finish("--max-pages", "90")) == 90


@pytest.mark.parametrize("loss", ["deleted", "damaged", "stale"])
def test_the_loss_of_the_link_store_is_noticed_and_mended(site, job, tmp_path, loss):
    job.finish("--max-pages", "5")
    shutil.copy(job.store, tmp_path / "stale")
    job.kill_after(40, "--max-pages", "150")
    for file in tmp_path.glob("out.jsonl.links*"):
        file.unlink()
    if loss == "damaged":
        job.store.write_bytes((tmp_path / "stale").read_bytes()[:5000])
    elif loss == "stale":
        shutil.copy(tmp_path / "stale", job.store)
    assert len(job.finish("--max-pages", "150")) == 150
    assert "had to be read again" in job.stderr
    site.hits.clear()
    job.finish("--max-pages", "150")
    assert (site.hits, "read again" in job.stderr) == ([], False)


def test_a_page_that_cannot_be_read_again_is_reported_and_tried_next_time(site, job):
    build(site, {"/": ["a"], "/a": ["b"], "/b": []})
    job.finish("--max-depth", "1")
    good = site.routes["/a"]
    site.add("/a", reply("", 503))
    assert set(map(outcome, job.finish().values())) == {"ok"}
    assert "(unread)" in job.stderr
    site.add("/a", good)
    assert set(job.finish()) == {"/", "/a", "/b"}


def test_a_failure_that_is_retried_leads_on_to_its_links(site, job):
    build(site, {"/": ["a"], "/b": []})
    assert outcome(job.finish()["/a"]) == "http_status"
    build(site, {"/a": ["b"]})
    assert set(job.finish()) == {"/", "/a"}
    assert list(map(outcome, job.finish("--retry-failed").values())) == ["ok"] * 3


def test_a_link_store_of_a_later_version_is_refused(site, job):
    build(site, {"/": []})
    job.finish()
    database = sqlite3.connect(job.store)
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert_fails(htmlparse(*job.command), "newer htmlparse")


def test_an_output_resumes_though_a_pipeline_removed_a_format(site, tmp_path):
    (tmp_path / "slim.py").write_text(
        "class Slim:\n def process_item(self, item):\n  del item['parse']\n  return item"
    )
    out, own = tmp_path / "out.jsonl", ("-s", 'ITEM_PIPELINES={"slim.Slim": 800}')

    def resume(path, formats):
        options = (*ALLOW, *own, "-o", out, "--resume", "--formats", formats)
        return htmlparse("crawl", site.url + path, *options, env={"PYTHONPATH": str(tmp_path)})

    assert [resume(path, "parse,markdown").returncode for path in ("/a", "/b")] == [0, 0]
    assert_fails(resume("/c", "parse,markdown,details"), "written with --formats parse,markdown")
    assert ["parse" in record for record in read_records(out.read_text())] == [False, False]
