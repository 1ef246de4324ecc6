"""Scheduled jobs through changes of the clocks, kills and tidying."""

import os
import signal
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from htmlparse_spiders.scheduling.jobs import read_jobs
from tests.support.commands import HTMLPARSE, content, htmlparse, read_records, start
from tests.support.servers import article, hang, reply, wait_until
from tests.unattended.test_schedule import jobs_file

AUTUMN, SPRING = datetime(2024, 10, 27, tzinfo=UTC), datetime(2024, 3, 31, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cron", "day", "minutes_from_midnight_utc"),
    [
        ("30 2 * * *", AUTUMN, [30]),
        ("0 30 2 * * *", AUTUMN, [30]),
        ("0 0,30 2 * * *", AUTUMN, [0, 30]),
        ("30 * * * *", AUTUMN, [30, 90, 150]),
        ("0 30 * * * *", AUTUMN, [30, 90, 150]),
        ("30 2 * * *", SPRING, [60]),
        ("0 15,30 2 * * *", SPRING, [60]),
    ],
)
def test_a_job_fires_rightly_whenever_the_scheduler_starts(
    tmp_path, cron, day, minutes_from_midnight_utc
):
    text = f'[jobs.a]\ninputs = "x"\ncron = "{cron}"\ntimezone = "Europe/Berlin"'
    job = read_jobs(jobs_file(tmp_path, text), lambda arguments: None)["a"]
    for started in range(-5, 180, 5):
        fired, now = [], day + timedelta(minutes=started)
        while (now := job.next_time(now).astimezone(UTC)) < day + timedelta(hours=3):
            fired.append((now - day) / timedelta(minutes=1))
            assert len(fired) < 9
        assert fired == [minute for minute in minutes_from_midnight_utc if minute > started]


@pytest.mark.parametrize("summary", [None, "{"])
def test_a_job_whose_summary_is_gone_crawls_afresh(site, tmp_path, summary):
    url = site.add("/a", article("Old"))
    jobs = jobs_file(tmp_path, f'[jobs.a]\ninputs = "{url}"\noutput = "a.jsonl"')
    htmlparse("schedule", jobs, "--once", "a")
    (tmp_path / "a.jsonl.summary.json").unlink()
    if summary:
        (tmp_path / "a.jsonl.summary.json").write_text(summary)
    site.add("/a", article("New"))
    assert htmlparse("schedule", jobs, "--once", "a").returncode == 0
    records = [read_records((tmp_path / name).read_text()) for name in ("a.jsonl", "a-2.jsonl")]
    assert [content(record)["title"] for [record] in records] == ["Old", "New"]


@pytest.mark.parametrize("line", ["", 'summary = "own.json"'], ids=["usual", "its own summary"])
def test_a_killed_run_is_gone_on_with(site, tmp_path, line):
    urls, output = [site.url + "/quick", site.add("/hang", hang)], tmp_path / "a.jsonl"
    job = f'[jobs.a]\ninputs = {urls}\noutput = "a.jsonl"\ntimeout = 60\n{line}'
    jobs = jobs_file(tmp_path, job)
    with start(*HTMLPARSE, "schedule", jobs, "--once", "a") as scheduler:
        wait_until(lambda: site.hits_on("/hang") and output.read_text())
        [crawl] = psutil.Process(scheduler.pid).children()
        os.killpg(crawl.pid, signal.SIGKILL)
    site.add("/hang", article())
    assert htmlparse("schedule", jobs, "--once", "a").returncode == 0
    assert [record["url"] for record in read_records(output.read_text())] == urls
    assert len(site.hits_on("/quick")) == 1
    assert htmlparse("schedule", jobs, "--once", "a").returncode == 0
    assert (tmp_path / "a-2.jsonl").exists()  # the first now counts as finished


def test_a_failed_run_that_reached_its_end_is_not_gone_on_with(site, tmp_path):
    url = site.add("/a", reply("", 404))
    jobs = jobs_file(tmp_path, f'[jobs.a]\ninputs = "{url}"\noutput = "a.jsonl"')
    assert htmlparse("schedule", jobs, "--once", "a").returncode == 1
    failed = (tmp_path / "a.jsonl").read_text()
    site.add("/a", article("Back"))
    assert htmlparse("schedule", jobs, "--once", "a").returncode == 0
    [record] = read_records((tmp_path / "a-2.jsonl").read_text())
    assert (content(record)["title"], (tmp_path / "a.jsonl").read_text()) == ("Back", failed)


def test_a_killed_run_that_cannot_be_resumed_does_not_hold_up_the_next(site, tmp_path):
    urls = [site.url + "/quick", site.add("/hang", hang)]
    job = f'[jobs.a]\ninputs = {urls}\noutput = "a.jsonl"\ntimeout = 60\n'
    jobs = jobs_file(tmp_path, job + 'settings = { FEED_EXPORT_FIELDS = "url" }')
    with start(*HTMLPARSE, "schedule", jobs, "--once", "a") as scheduler:
        wait_until(lambda: site.hits_on("/hang") and (tmp_path / "a.jsonl").read_text())
        [crawl] = psutil.Process(scheduler.pid).children()
        os.killpg(crawl.pid, signal.SIGKILL)
    site.add("/hang", article())
    assert htmlparse("schedule", jobs, "--once", "a").returncode == 0
    assert len((tmp_path / "a-2.jsonl").read_text().splitlines()) == 2
