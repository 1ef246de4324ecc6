"""A site that is in trouble on the second night."""

import csv
import os
import subprocess

import pytest
from warcio import ArchiveIterator

from htmlparse_spiders import RunError, crawl
from tests.nights.manual import LOG_IN, OUTAGES, Job, Manual, manual_job, unknown_notice
from tests.sites.linked import GONE
from tests.support.commands import ALLOW, content, htmlparse, read_records
from tests.support.servers import SENTENCES, Site, article, redirect, reply

TEASER = article(
    "Chapter 1",
    f"{SENTENCES}</p><div class=paywall><p>Subscribe to continue reading.</p></div><p>",
)


def test_each_outage_keeps_every_file_and_fails_the_run(site, tmp_path):
    manual = Manual(site)
    job = manual_job(manual, tmp_path, "parse,markdown,html")
    files = job.files()
    for outage in OUTAGES:
        manual.serve(outage, list(manual.texts)[outage == "404" :])
        night = job.run()
        assert (night.status, night.changes, job.files()) == (1, {}, files), outage
        assert f"Nothing of {manual.url[7:]} was deleted or replaced" in night.stderr
        stand_ins = {path for path, record in night.records.items() if record.get("stand_in")}
        assert stand_ins >= set(list(manual.texts)[outage == "404" :]), outage
        assert night.summary["outcomes"].get("ok", 0) <= (outage == "404")
    manual.serve()
    night = job.run()
    assert (night.status, night.changes) == (0, {})
    assert (job.files(), job.run().records) == (files, {})


def test_on_a_bad_night_not_even_a_real_edit_or_a_lone_notice_replaces_a_file(site, tmp_path):
    manual = Manual(site)
    job = manual_job(manual, tmp_path)
    files = job.files()
    manual.edit("/manual/1")
    manual.serve("404", list(manual.texts)[2:])
    site.add("/manual/", article("Ashore", "The crew is ashore tonight. <a href=1>One</a>"))
    night = job.run()
    assert (night.status, night.changes, job.files()) == (1, {}, files)
    manual.serve()
    assert job.run().changes == {"/manual/1": "changed"}


@pytest.mark.parametrize("outage", ["404", "301"])
def test_allow_removals_believes_that_a_site_has_gone(site, tmp_path, outage):
    manual = Manual(site)
    job = manual_job(manual, tmp_path)
    manual.serve("log-in" if outage == "404" else "notice")
    assert (job.run("--allow-removals").changes, job.texts()) == ({}, manual.texts)
    manual.serve(outage)
    night = job.run("--allow-removals")
    removed = {path for path, change in night.changes.items() if change == "removed"}
    assert (night.status, removed) == (0, set(list(manual.texts)[outage == "301" :]))
    assert not removed.intersection(job.texts())


def test_a_few_stand_ins_on_a_healthy_site_keep_their_files_and_the_rest_go_on(site, tmp_path):
    manual = Manual(site, 16)
    job = manual_job(manual, tmp_path)
    manual.edit("/manual/8")
    manual.write("/manual/9")
    del manual.texts["/manual/10"]
    manual.serve("notice", [f"/manual/{number}" for number in range(2, 6)])
    site.add("/manual/1", TEASER)
    night = job.run("--warc", tmp_path / "night.warc")
    changes = {"/manual/8": "changed", "/manual/9": "changed", "/manual/10": "removed"}
    assert (night.status, night.changes) == (0, changes)
    assert night.summary["outcomes"]["stand_in"] == 5
    assert "now a teaser" in night.records["/manual/1"]["stand_in"]
    assert "4 pages that used to differ" in night.records["/manual/2"]["stand_in"]
    assert job.texts() == manual.texts
    with (tmp_path / "night.warc").open("rb") as archive:
        kept = [
            each.rec_headers["WARC-Target-URI"]
            for each in ArchiveIterator(archive)
            if each.rec_type == "response"
        ]
    assert kept.count(f"{manual.url}9") == 1
    again = read_records(htmlparse("crawl", tmp_path / "night.warc").stdout)
    assert f"{manual.url}9" in [record["url"] for record in again]

    manual.serve("notice", ["/manual/7"])  # alone this time, but it is known by now
    assert (job.run().changes, job.texts()) == ({}, manual.texts)


def test_pages_that_rightly_share_a_body_fail_no_later_run_and_can_be_believed(site, tmp_path):
    manual = Manual(site, 13)
    job = manual_job(manual, tmp_path)

    def fill(*numbers):
        for number in numbers:
            text = f"The berth in Chapter {number} has now been let, and no more offers are taken."
            site.add(f"/manual/{number}", article(f"Chapter {number}", text))

    for numbers in ((1, 2, 3, 4), (5, 6, 7), (8, 9)):
        fill(*numbers)
        night = job.run()
        assert (night.status, night.changes) == (0, {})
    assert "pass --allow-removals" in night.records["/manual/9"]["stand_in"]
    assert list(job.run("--allow-removals").changes.values()) == ["changed"] * 9
    fill(10)
    assert job.run().changes == {"/manual/10": "changed"}


def test_pages_that_are_merged_into_one_are_removed_and_it_is_new(site, tmp_path):
    manual = Manual(site, 12)
    job = manual_job(manual, tmp_path)
    merged = [f"/manual/{number}" for number in (2, 4, 6, 8)]
    manual.texts["/manual/all"] = [each for path in merged for each in manual.texts.pop(path)]
    manual.serve()
    site.routes |= dict.fromkeys(merged, redirect("/manual/all", 301))
    assert job.run().changes == dict.fromkeys(merged, "removed") | {"/manual/all": "new"}
    assert job.texts() == manual.texts


def test_a_notice_that_a_few_pages_lead_to_is_no_new_page(site, tmp_path):
    manual = Manual(site, 12)
    job = manual_job(manual, tmp_path)
    manual.serve("301", [f"/manual/{number}" for number in range(1, 5)])
    night = job.run()
    assert (night.status, night.changes, job.texts()) == (0, {}, manual.texts)


def test_a_site_in_trouble_holds_back_no_other(site, tmp_path):
    with Site() as other:
        manual, healthy = Manual(site), Manual(other, 3, seed=1)
        urls = [each.site.url + path for each in (manual, healthy) for path in each.texts]
        options = {
            "state": tmp_path / "state.db",
            "allow_network": "127.0.0.1",
            "changed_only": True,
        }
        for each in (manual, healthy):
            each.serve()
        assert len(list(crawl(urls, **options))) == 13
        healthy.write("/manual/1")
        healthy.serve()
        manual.serve("notice")
        seen = []
        with pytest.raises(RunError, match="of its 10 known pages, 10 are stand-ins"):
            seen.extend(crawl(urls, **options))
        assert [r["url"] for r in seen if r["change"]] == [f"{healthy.url}1"]
        assert [r["parse"]["data"]["consumability"]["isConsumable"] for r in seen].count(True) == 1
        manual.serve()
        assert {record["change"] for record in crawl(urls, **options)} == {"unchanged"}


def test_a_resumed_run_judges_the_site_by_all_of_its_pages(site, tmp_path):
    manual = Manual(site, 20)
    manual.serve()
    command = ("crawl", manual.url, "--follow", *ALLOW, "--state", tmp_path / "state.db")
    htmlparse(*command)
    for number in range(1, 8):
        del manual.texts[f"/manual/{number}"]
    manual.serve()
    command += ("-o", out := tmp_path / "out.jsonl", "--resume")
    assert htmlparse(*command, "-s", "CLOSESPIDER_ITEMCOUNT=13").returncode == 130
    assert htmlparse(*command).returncode == 0
    changes = [record["change"] for record in read_records(out.read_text())]
    assert sorted(changes) == ["removed"] * 7 + ["unchanged"] * 13


def test_retry_failed_replaces_a_stand_in(site, tmp_path):
    url, out = site.add("/a", article()), tmp_path / "out.jsonl"
    command = ("crawl", url, *ALLOW, "--state", tmp_path / "state.db", "--changed-only")
    htmlparse(*command)
    site.add("/a", LOG_IN)
    assert "1 stand_in" in htmlparse(*command, "-o", out).stderr
    assert "Stand-ins" in htmlparse("report", out, "-o", "-").stdout
    site.add("/a", article())
    htmlparse(*command, "-o", out, "--retry-failed")
    assert [record["change"] for record in read_records(out.read_text())] == ["unchanged"]


def test_a_page_first_met_as_a_wall_is_told_once_and_is_new_when_it_opens(site, tmp_path):
    job = Job(
        site, tmp_path, site.add("/a", LOG_IN), "--state", tmp_path / "s.db", "--changed-only"
    )
    first = job.run()
    assert (first.status, first.records["/a"]["change"]) == (0, None)
    assert job.run().records == {}
    site.add("/a", article())
    assert job.run().changes == {"/a": "new"}


def test_a_start_url_that_leads_to_a_status_site_is_not_followed_there(site, tmp_path):
    manual = Manual(site, 3)
    job = manual_job(manual, tmp_path)
    with Site() as status:
        status.add("/", unknown_notice)
        site.add("/manual/", redirect(status.url))
        job.run()
        assert {hit.path for hit in status.hits} == {"/robots.txt", "/"}


@pytest.mark.parametrize(
    "formats", ["parse,html_parser", "markdown", "details", "html", "html_parser"]
)
def test_without_a_state_file_no_stand_in_replaces_a_file(site, tmp_path, formats):
    manual = Manual(site, 12)
    manual.serve()
    job = Job(site, tmp_path, *(site.url + path for path in manual.texts), "--formats", formats)
    job.run()
    files = job.files()
    kinds = ("log-in", "maintenance", "bot check", "shell", "blank", "301", *["notice"] * 4)
    site.routes |= dict(zip(manual.texts, map(OUTAGES.get, kinds), strict=False))
    site.routes |= {"/manual/ashore": unknown_notice, "/manual/10": GONE}
    site.add("/manual/11", reply("", 503))
    night = job.run()
    assert (night.status, night.summary["outcomes"]["stand_in"], job.files()) == (1, 10, files)
    manual.write("/manual/2")
    manual.serve()
    assert job.run().summary["outcomes"] == {"ok": 12}
    assert manual.texts["/manual/2"][0].encode() in b"".join(job.files().values())


def test_walls_that_were_always_there_fail_no_run(site, tmp_path):
    site.default = reply(LOG_IN)
    job = Job(site, tmp_path, *(f"{site.url}/{number}" for number in range(7)))
    assert [(night.status, len(job.files())) for night in (job.run(), job.run())] == [(0, 14)] * 2


def test_a_queue_gives_a_walled_link_its_record_and_its_export_keeps_good_files(
    site, redis, tmp_path
):
    manual, folder = Manual(site, 4), tmp_path / "pages"
    manual.serve()
    htmlparse("crawl", manual.url, "--follow", *ALLOW, "--output-dir", folder)
    files = {path: path.read_bytes() for path in folder.glob("*/*-manual-[123]-*")}
    manual.serve("302 to a log-in", list(manual.texts)[1:])
    redis.queue("add", manual.url, "--follow")
    redis.queue("work", *ALLOW)
    records = read_records(redis.queue("export", "--output-dir", folder).stdout)
    walls = {r["url"]: content(r)["accessRestrictionType"] for r in records}
    assert walls == {f"{manual.url}{n}": ["login-required"] for n in "123"} | {manual.url: None}
    assert {path: path.read_bytes() for path in files} == files


def test_a_removed_page_has_nothing_of_the_page_that_it_moved_to(site, tmp_path):
    manual = Manual(site, 3)
    job = manual_job(manual, tmp_path, "markdown,html,structured")
    site.add("/manual/1", redirect("/manual/2", 301))
    record = job.run().records["/manual/1"]
    assert [record[key] for key in ("change", "markdown", "html", "structured")] == [
        "removed",
        None,
        None,
        None,
    ]


def test_a_csv_says_why_a_row_is_a_stand_in(site, tmp_path):
    out = tmp_path / "out.csv"
    htmlparse("crawl", site.add("/a", LOG_IN), *ALLOW, "--state", tmp_path / "s.db", "-o", out)
    [row] = csv.DictReader(out.read_text("utf-8-sig").splitlines())
    assert (row["change"], "in place of the page" in row["stand_in"]) == ("", True)


def test_the_next_run_removes_a_killed_runs_part_file_and_no_living_runs(site, tmp_path):
    (folder := tmp_path / "pages/parse").mkdir(parents=True)
    with subprocess.Popen(["true"]) as ended:
        pass
    for process in (ended.pid, os.getpid()):
        (folder / f".a.json.{process}.part").write_text("{")
    Job(site, tmp_path, site.url).run()
    assert [path.name for path in folder.glob(".*")] == [f".a.json.{os.getpid()}.part"]
