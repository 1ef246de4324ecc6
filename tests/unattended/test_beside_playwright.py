"""A project that has its own download handler: the real scrapy-playwright."""

import json

import pytest

from tests.support.commands import SCRAPY, content, outcome, program, read_records, run
from tests.support.servers import SENTENCES, article, reply

SETTINGS = """
SPIDER_MODULES = ["theirs", "htmlparse_spiders.spiders"]
ADDONS = {"htmlparse_spiders.ExtractionAddon": 0}
DOWNLOAD_HANDLERS = dict.fromkeys(
    ("http", "https"), "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
)
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
HTTPPROXY_ENABLED = False
"""
SPIDER = """
import scrapy
from htmlparse_spiders import page_from_response

class Theirs(scrapy.Spider):
    name = "theirs"

    async def start(self):
        yield scrapy.Request(self.site + "/app", meta={"playwright": True})
        yield scrapy.Request(self.file)
        yield scrapy.Request(self.site + "/large", self.api)

    def parse(self, response):
        yield page_from_response(response)

    def api(self, response):
        yield {"size": len(response.body)}
"""


@pytest.fixture
def scrapy(tmp_path):
    launch = {"executable_path": program("chromium"), "args": ["--disable-background-networking"]}
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = their_settings\n")
    (tmp_path / "their_settings.py").write_text(f"{SETTINGS}PLAYWRIGHT_LAUNCH_OPTIONS = {launch}")
    (tmp_path / "theirs.py").write_text(SPIDER)
    return lambda *words: run(*SCRAPY, *words, cwd=tmp_path)


def test_the_extraction_add_on_leaves_fetching_to_the_project(scrapy, site, tmp_path):
    # scrapy-playwright sends UTF-8 where the page's own encoding cannot hold what a script wrote.
    script = f"document.write('<h1>Gr\\u00fc\\u00dfe \\u0141\\u00f3d\\u017a</h1><p>{SENTENCES}')"
    site.add("/app", reply(f"<script>{script}</script>", Content_Type="text/html; charset=latin1"))
    site.add("/large", reply(b"0" * 2**22, Content_Type="application/json"))
    (tmp_path / "saved.html").write_text(article("Saved"))
    arguments = ("-a", f"site={site.url}", "-a", f"file={(tmp_path / 'saved.html').as_uri()}")
    result = scrapy("crawl", "theirs", *arguments, "-o-:jsonl")
    items = list(map(json.loads, result.stdout.splitlines()))
    assert {"size": 2**22} in items, result.stderr
    titles = {content(i)["title"]: i["fetch"]["rendered"] for i in items if "parse" in i}
    assert titles == {"Grüße Łódź": True, "Saved": False}


def test_pages_runs_there_with_its_guard_and_its_summary(scrapy, site, forbidden, tmp_path):
    (tmp_path / "urls.txt").write_text(f"{site.url}/a\n{forbidden.url}\n")
    settings = ("-s", "HTMLPARSE_ALLOW_NETWORKS=127.0.0.1", "-s", "HTMLPARSE_SUMMARY=summary.json")
    result = scrapy("crawl", "pages", "-a", "urls=urls.txt", "-O", "out.jsonl", *settings)
    records = read_records((tmp_path / "out.jsonl").read_text())
    assert sorted(map(outcome, records)) == ["blocked_address", "ok"], result.stderr
    assert json.loads((tmp_path / "summary.json").read_text())["status"] == "finished"
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/a"]
    assert site.hits[1].headers["User-Agent"].startswith("htmlparse-spiders/")
    assert forbidden.contacts == 0
