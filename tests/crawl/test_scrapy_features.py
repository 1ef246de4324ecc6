"""What a Scrapy user plugs in takes effect."""

import json

import pytest

from tests.support.commands import (
    ALLOW,
    ROOT,
    SCRAPY,
    assert_fails,
    content,
    crawl,
    htmlparse,
    outcome,
    read_records,
    run,
    scrapy_crawl,
)
from tests.support.servers import SlowArticle, article, reply

OWN_CODE = """
import asyncio, json, pathlib, time
from scrapy import Request, signals
from scrapy.exceptions import IgnoreRequest
from htmlparse_spiders.items import Page

class Early:
    def process_item(self, item):
        item.html = item.html.replace(b"Page", b"Early") if item.html else None
        return item

class Spiders:
    async def process_start(self, start):
        async for request in start:
            request.headers["X-Start"] = "1"
            if "unstarted" not in request.url:
                yield request

    def process_spider_input(self, response):
        if "refused" in response.url:
            raise IgnoreRequest("not wanted")

    async def process_spider_output(self, response, result):
        async for page in result:
            if "raises" in response.url:
                raise KeyError("oops")
            page.columns = {"status": response.status}
            if "filtered" not in response.url:
                yield page
        if "more" in response.url:
            yield Request(response.urljoin("/added"))

class Downloads:
    def __init__(self, crawler):
        crawler.signals.connect(self.scheduled, signals.request_scheduled)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def scheduled(self, request):
        if "unscheduled" in request.url:
            raise IgnoreRequest

    def process_request(self, request):
        request.headers["X-Download"] = "1"
        if "ignored" in request.url:
            raise IgnoreRequest("on the deny list")
        if "moved" in request.url:
            return request.replace(url=request.url.replace("moved", "new-home"))

class Watch:
    def __init__(self, crawler):
        self.crawler, self.events = crawler, []
        for name in ("request_scheduled", "response_received", "item_scraped", "spider_idle"):
            def note(name=name, response=None):
                self.events.append([name, getattr(response, "url", None)])
            crawler.signals.connect(note, getattr(signals, name), weak=False)
        crawler.signals.connect(self.pause, signals.spider_opened)
        crawler.signals.connect(self.save, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def pause(self):
        self.crawler.engine.pause()
        asyncio.get_event_loop().call_later(1.5, self.unpause)

    def unpause(self):
        self.events.append(["unpause", time.monotonic()])
        self.crawler.engine.unpause()

    def save(self):
        pathlib.Path(__file__).with_name("events.json").write_text(json.dumps(self.events))
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN_CODE)
    return {"PYTHONPATH": str(tmp_path)}


def test_extraction_is_the_pipelines_work(site, own):
    url = site.url + "/a"
    early = crawl([url], "-s", 'ITEM_PIPELINES={"own.Early": 50}', env=own)[url]
    assert content(early)["title"] == "Early /a"
    off = 'ITEM_PIPELINES={"htmlparse_spiders.pipelines.extraction.ExtractionPipeline": null}'
    assert "ExtractionPipeline" in crawl([url], "-s", off)[url]["error"]["message"]


def test_middleware_runs_and_whatever_it_drops_has_a_record_that_says_so(site, own, tmp_path):
    (tmp_path / "saved.html").write_text(article())
    dropped = ("unstarted", "unscheduled", "ignored", "refused", "raises", "filtered")
    result = htmlparse(
        *("crawl", *ALLOW, tmp_path / "saved.html", site.add("/gone", reply("", 404))),
        *(f"{site.url}/{name}" for name in (*dropped, "moved", "more")),
        *("-s", 'SPIDER_MIDDLEWARES={"own.Spiders": 500}'),
        *("-s", 'DOWNLOADER_MIDDLEWARES={"own.Downloads": 543}'),
        env=own,
    )
    listed = read_records(result.stdout)
    records = {(record["url"] or "/saved").rpartition("/")[2]: record for record in listed}
    assert len(listed) == len(records) == 11
    for record in map(records.get, dropped):
        assert outcome(record) == "extraction_failed"
        assert "dropped the request" in record["error"]["message"]
    assert "on the deny list" in records["ignored"]["error"]["message"]
    assert [records[name]["input"]["status"] for name in ("saved", "gone")] == [200, 404]
    assert content(records["moved"])["title"] == "Page /new-home"
    assert content(records["added"])["title"] == "Page /added"
    headers = site.hits_on("/more")[0].headers
    assert (headers["X-Start"], headers["X-Download"]) == ("1", "1")


def test_signals_fire_and_a_paused_engine_fetches_nothing(site, own, tmp_path):
    url = site.url + "/a"
    crawl([url], "-s", 'EXTENSIONS={"own.Watch": 0}', "-s", "ROBOTSTXT_OBEY=0", env=own)
    events = json.loads((tmp_path / "events.json").read_text())
    assert events.pop(1)[1] < site.hits[0].time
    assert events[:4] == [
        ["request_scheduled", None],
        ["response_received", url],
        ["item_scraped", url],
        ["spider_idle", None],
    ]


def test_scrapy_parse_shows_the_page_and_with_pipelines_its_content(site):
    command = (*SCRAPY, "parse", "--spider", "pages", "--nocolour", site.url + "/a")
    command += ("-s", "HTMLPARSE_ALLOW_NETWORKS=127.0.0.1")
    plain, piped = run(*command, cwd=ROOT), run(*command, "--pipelines", cwd=ROOT)
    assert f"'url': '{site.url}/a'" in plain.stdout
    assert "'title': 'Page /a'" in piped.stdout
    assert "ERROR" not in plain.stderr + piped.stderr
    assert_fails(scrapy_crawl(), "no input")


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("CLOSESPIDER_PAGECOUNT=5", "closespider_pagecount"),
        ("CLOSESPIDER_ITEMCOUNT=3", "closespider_itemcount"),
        ("CLOSESPIDER_TIMEOUT=1", "closespider_timeout"),
        ("MEMUSAGE_LIMIT_MB=1", "memusage_exceeded"),
    ],
)
def test_a_run_cut_short_keeps_what_it_fetched_says_why_and_resumes(
    site, tmp_path, setting, reason
):
    site.default = SlowArticle(0.4)
    urls, out = [f"{site.url}/{n}" for n in range(120)], tmp_path / "out.jsonl"
    command = ("crawl", *urls, *ALLOW, "-o", out, "--formats", "html_parser", "--resume")
    result = htmlparse(*command, "-s", setting, "--summary", tmp_path / "summary.json")
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (result.returncode, summary["status"]) == (130, "interrupted")
    assert summary["stop_reason"] == reason
    assert setting.partition("=")[0] in result.stderr.splitlines()[-1]
    fetched = sorted(site.url + hit.path for hit in site.hits[1:])
    assert sorted(record["url"] for record in read_records(out.read_text())) == fetched

    site.default = reply(article())
    assert htmlparse(*command).returncode == 0
    assert sorted(record["url"] for record in read_records(out.read_text())) == sorted(urls)


def test_retry_exceptions_chooses_what_is_retried(site):
    def drop(handler):
        handler.close_connection = True

    urls = [site.add("/drops", drop), site.add("/slow", SlowArticle(2))]
    only_timeouts = "RETRY_EXCEPTIONS=scrapy.exceptions.DownloadTimeoutError"
    crawl(urls, "-s", only_timeouts, "--timeout", "1", "-s", "ROBOTSTXT_OBEY=0")
    assert [len(site.hits_on(path)) for path in ("/drops", "/slow")] == [1, 3]


def test_a_body_that_cannot_be_decoded_is_retried(site):
    crawl([site.add("/cut", reply(b"\x1f\x8b\x08", Content_Encoding="gzip"))])
    assert len(site.hits_on("/cut")) == 3


def test_turning_off_scrapys_middleware_turns_off_ours_in_its_place(site):
    off = '{"scrapy.downloadermiddlewares.retry.RetryMiddleware": null}'
    crawl([site.add("/down", reply("", 503))], "-s", f"DOWNLOADER_MIDDLEWARES={off}")
    assert len(site.hits_on("/down")) == 1


@pytest.mark.parametrize(
    "setting",
    [
        "SCHEDULER=other.Scheduler",
        "DUPEFILTER_CLASS=other.Filter",
        "CONCURRENT_REQUESTS_PER_IP=2",
        "DOWNLOAD_FAIL_ON_DATALOSS=0",
        "FEED_EXPORT_ENCODING=runes",
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(site, setting):
    assert_fails(htmlparse("crawl", site.url, *ALLOW, "-s", setting), setting.partition("=")[0])
    assert not site.hits
