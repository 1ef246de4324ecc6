import json
import random
import signal
import time

import psutil
import pytest

from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    ROOT,
    SCRAPY,
    assert_fails,
    files_of_at_most,
    has_ended,
    htmlparse,
    outcome,
    read_records,
    run,
    scrapy_crawl,
    start,
)
from tests.support.servers import SlowArticle, article, hang, reply, wait_until


@pytest.fixture
def job(site, tmp_path):
    class Job:
        listing, out = tmp_path / "urls.txt", tmp_path / "out.jsonl"
        command = ("crawl", listing, "-o", out, *ALLOW)

        def list(self, count, *more):
            self.urls = [f"{site.url}/{n}" for n in range(count)] + list(more)
            self.listing.write_text("\n".join(self.urls))

        def size(self):
            return self.out.stat().st_size if self.out.exists() else 0

        def assert_whole(self):
            records = read_records(self.out.read_text())
            assert sorted(record["url"] for record in records) == sorted(self.urls)
            return records

    return Job()


def test_kills_at_any_moment_lose_and_double_nothing(site, job):
    site.default = SlowArticle(0.02)
    job.list(400, "not a url", site.add("/gone", reply("", 404)))
    command = (*SCRAPY, "crawl", "pages", "-a", f"urls={job.listing}", "-a", "resume=true")
    command += ("-O", job.out, "-s", "HTMLPARSE_ALLOW_NETWORKS=127.0.0.1", "-L", "ERROR")
    generator = random.Random(5)
    for round_number in range(6):
        with start(*command, cwd=ROOT) as process:
            if round_number % 3:
                goal = job.size() + generator.randrange(1, 60_000)
                wait_until(lambda goal=goal: job.size() > goal)
            else:
                time.sleep(generator.uniform(0.3, 1.5))
            workers = psutil.Process(process.pid).children()
            process.kill()
        wait_until(lambda ws=workers: all(map(has_ended, ws)))
        if job.size() and round_number % 2:  # as a kill in the middle of a write leaves it
            with job.out.open("r+b") as file:
                file.truncate(job.size() - generator.randrange(1, 300))
    assert 0 < job.out.read_text().count("\n") < 400
    assert run(*command, cwd=ROOT).returncode == 0
    assert [outcome(record) for record in job.assert_whole()].count("ok") == 400


def test_ctrl_c_stops_cleanly_and_says_how_to_go_on(site, job):
    site.default = SlowArticle(0.02)
    job.list(600)
    with start(*HTMLPARSE, *job.command, warm=True) as process:
        wait_until(job.size)
        process.send_signal(signal.SIGINT)
        counts, advice = process.communicate()[1].splitlines()
    assert process.returncode == 130
    assert "--resume" in advice
    stored = read_records(job.out.read_text())
    assert counts.startswith(f"{len(stored)} record")
    assert {outcome(record) for record in stored} == {"ok"}
    assert f"skipped {len(stored)} resumed" in htmlparse(*job.command, "--resume").stderr
    job.assert_whole()


def test_a_second_ctrl_c_waits_for_no_download_and_blames_no_page(site, job):
    job.list(1, site.add("/hang", hang))
    with start(*HTMLPARSE, *job.command, "--timeout", "100", "--verbose") as process:
        wait_until(lambda: job.size() and site.hits_on("/hang"))
        process.send_signal(signal.SIGINT)
        assert any("Closing spider" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert (process.returncode, "Traceback" in said) == (130, False), said
    assert len(site.hits_on("/hang")) == 1
    assert list(map(outcome, read_records(job.out.read_text()))) == ["ok"]


def test_a_full_disk_stops_the_run_and_leaves_a_file_that_resumes(job):
    job.list(60)
    limit = 20_000
    full = htmlparse(*job.command, preexec_fn=files_of_at_most(limit))
    assert_fails(full, f"cannot write {job.out}: File too large")
    assert job.size() == limit
    assert htmlparse(*job.command, "--resume").returncode == 0
    job.assert_whole()


def test_failures_are_retried_on_request_and_others_are_kept(site, job):
    job.list(2, site.add("/flaky", reply("", 404)), site.add("/unlisted-later", reply("", 404)))
    htmlparse(*job.command)
    site.add("/flaky", article())
    htmlparse(*job.command, "--resume")
    assert len(site.hits_on("/flaky")) == 1
    job.listing.write_text("\n".join(job.urls[:-1]))
    assert htmlparse(*job.command, "--retry-failed").returncode == 0
    assert sorted(map(outcome, job.assert_whole())) == ["http_status", "ok", "ok", "ok"]
    assert len(site.hits_on("/0")) == 1


def test_a_retry_that_was_killed_is_tidied_by_the_next_resume(job):
    job.list(1)
    htmlparse(*job.command)
    good = job.out.read_text()
    failed = json.loads(good) | {"error": {"code": "timeout", "message": "Late."}}
    job.out.write_text(f"{json.dumps(failed)}\n{good.strip()}")
    assert htmlparse(*job.command, "--resume").returncode == 0
    assert job.out.read_text() == good


def test_two_runs_never_write_one_output(site, job):
    job.list(1, site.add("/hang", hang))
    with start(*HTMLPARSE, *job.command, "--timeout", "60", warm=True) as first:
        wait_until(job.size)
        written = job.out.read_text()
        assert_fails(htmlparse(*job.command, "--overwrite"), "another run is writing")
        assert job.out.read_text() == written
        first.kill()


def test_an_earlier_result_is_never_silently_replaced_or_spoiled(job, tmp_path):
    job.list(1)
    htmlparse(*job.command)
    earlier = job.out.read_text()
    assert_fails(htmlparse(*job.command), "--resume to go on with it, or --overwrite")
    assert job.out.read_text() == earlier
    assert htmlparse(*job.command, "--overwrite").returncode == 0
    job.assert_whole()

    (tmp_path / "out.json").write_text("[]")
    assert_fails(scrapy_crawl("-a", f"urls={job.listing}", "-o", tmp_path / "out.json"), "invalid")
    assert (tmp_path / "out.json").read_text() == "[]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("my notes\nmore", "line 1 of"),
        ('{"url": "a", "error": null, "version": 2}\n', "newer htmlparse"),
    ],
)
def test_resume_leaves_a_file_that_it_cannot_read(job, text, cause):
    job.list(1)
    job.out.write_text(text)
    assert_fails(htmlparse(*job.command, "--resume"), cause)
    assert job.out.read_text().strip() == text.strip()


def test_resume_hides_neither_a_failed_run_nor_other_formats(job):
    job.list(2)
    htmlparse("crawl", job.listing, "-o", job.out)
    again = htmlparse(*job.command, "--resume")
    assert_fails(again, "every input failed")
    assert "--retry-failed" in again.stderr
    other = htmlparse(*job.command, "--resume", "--formats", "markdown")
    assert_fails(other, "written with --formats parse,html_parser")


def test_a_saved_page_is_the_same_input_by_any_path(job, tmp_path):
    (tmp_path / "a.html").write_text(article())
    for path in ("a.html", tmp_path / "a.html"):
        htmlparse("crawl", path, "-o", job.out, "--resume", cwd=tmp_path)
    assert len(read_records(job.out.read_text())) == 1
