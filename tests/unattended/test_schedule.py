import json
import time
from datetime import UTC, datetime

import pytest

from htmlparse_spiders.scheduling.jobs import read_jobs
from tests.support.commands import HTMLPARSE, assert_fails, htmlparse, read_records, start
from tests.support.servers import article, hang, wait_until

DEFAULTS = '[defaults]\nallow_network = ["127.0.0.1"]\ntimezone = "UTC"\n'


def jobs_file(tmp_path, text):
    (tmp_path / "jobs.toml").write_text(DEFAULTS + text)
    return tmp_path / "jobs.toml"


def test_once_writes_a_dated_output_and_a_summary_and_never_replaces_one(site, tmp_path):
    (tmp_path / "urls.txt").write_text(site.url + "/a")
    jobs = jobs_file(
        tmp_path,
        """[jobs.news]
        inputs = ["urls.txt"]
        output = "out/{name}-{date}.jsonl"
        formats = ["markdown"]
        settings = {USER_AGENT = "news desk"}
        """,
    )
    assert [htmlparse("schedule", jobs, "--once", "news").returncode for _ in range(2)] == [0, 0]
    outputs = sorted((tmp_path / "out").glob("news-????-??-??*.jsonl"))
    assert len(outputs) == 2
    for output in outputs:
        [record] = read_records(output.read_text())
        assert "tide tables" in record["markdown"]
        summary = json.loads(output.with_name(output.name + ".summary.json").read_text())
        assert (summary["status"], summary["outcomes"]) == ("finished", {"ok": 1})
    assert site.hits[-1].headers["User-Agent"] == "news desk"


def test_runs_do_not_overlap_a_failed_job_stops_no_other_and_a_stopped_one_goes_on(site, tmp_path):
    slow = [site.url + "/quick", site.add("/hang", hang)]
    jobs = jobs_file(
        tmp_path,
        f"""[jobs.broken]
        cron = "*/5 * * * * *"
        inputs = "missing.txt"
        [jobs.slow]
        cron = "* * * * * *"
        inputs = {slow}
        output = "slow.jsonl"
        timeout = 60
        """,
    )
    with start(*HTMLPARSE, "schedule", jobs) as scheduler:
        wait_until(lambda: site.hits_on("/hang") and (tmp_path / "slow.jsonl").read_text())
        assert_fails(htmlparse("schedule", jobs, "--once", "slow"), "still going")
        wait_until(lambda: "broken: failed" in scheduler.stderr.readline())
        wait_until(lambda: "slow: did not run" in scheduler.stderr.readline())
        assert scheduler.poll() is None
        scheduler.terminate()
        time.sleep(2)  # for the signal to reach the crawl before its download ends
        site.add("/hang", article())
        site.closing.set()
        scheduler.communicate()
    assert scheduler.returncode == 0
    assert len(site.hits_on("/quick")) == 1
    assert htmlparse("schedule", jobs, "--once", "slow").returncode == 0
    assert [r["url"] for r in read_records((tmp_path / "slow.jsonl").read_text())] == slow


def test_weekdays_and_time_zones_are_as_in_cron(tmp_path):
    text = '[jobs.a]\ninputs = "x"\ncron = "30 6 * * 0"\ntimezone = "Asia/Tokyo"'
    job = read_jobs(jobs_file(tmp_path, text), lambda arguments: None)["a"]
    assert job.next_time(datetime(2024, 3, 5, tzinfo=UTC)) == datetime(
        2024, 3, 9, 21, 30, tzinfo=UTC
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('cron = "61 * * * *"', "job a: cron '61 * * * *': bad minute"),
        ("colour = true", "job a: unknown option --colour"),
        ('since = "3 days"', "job a: since takes a date"),
        ("changed_only = true", "job a: changed_only needs a state file"),
        ("max_pages = 5", "need follow"),
        ('output = "{day}.jsonl"', "job a: {day} is unknown"),
        ('timezone = "Mars"', "job a: unknown timezone"),
        ("", "job a has no cron expression"),
    ],
)
def test_a_mistake_shows_at_start_up(tmp_path, line, cause):
    jobs = jobs_file(tmp_path, f'[jobs.a]\ninputs = "urls.txt"\n{line}')
    assert_fails(htmlparse("schedule", jobs), cause)
