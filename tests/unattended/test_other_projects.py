"""The add-on in somebody else's project, and this project on Scrapyd."""

import json
import shutil
import sys
from contextlib import suppress

import httpx

from tests.support.commands import ROOT, SCRAPY, content, read_records, run, start
from tests.support.servers import SENTENCES, article, free_port, reply, wait_until

ALLOW = "HTMLPARSE_ALLOW_NETWORKS=127.0.0.1"
THEIR_SPIDER = """
import scrapy
from htmlparse_spiders import page_from_response

class Stamp:
    def process_item(self, item):
        return item | {"stamped": True} if type(item) is dict else item

class Theirs(scrapy.Spider):
    name = "theirs"
    custom_settings = {
        "ADDONS": {"htmlparse_spiders.Addon": 0},
        "ITEM_PIPELINES": {Stamp: 300},
        "USER_AGENT": "theirs",
        "DOWNLOAD_TIMEOUT": 77,
    }

    async def start(self):
        yield scrapy.Request(self.site + "/page", self.page)
        yield scrapy.Request(self.site + "/api", self.api)
        yield scrapy.Request(self.forbidden, errback=self.refused)

    def page(self, response):
        yield page_from_response(response)

    def api(self, response):
        yield response.json() | {"timeout": response.meta["download_timeout"]}

    def refused(self, failure):
        yield {"refused": failure.value.problem.code}
"""


def test_the_add_on_leaves_a_projects_items_and_settings_alone(site, forbidden, tmp_path):
    (tmp_path / "theirs.py").write_text(THEIR_SPIDER)
    site.add("/api", reply('{"price": 3}', Content_Type="application/json"))
    arguments = ("-a", f"site={site.url}", "-a", f"forbidden={forbidden.url}", "-s", ALLOW)
    arguments += ("-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0")
    result = run(
        *SCRAPY, "runspider", "theirs.py", *arguments, "-o-:jsonl", "-omixed.csv", cwd=tmp_path
    )
    mixed = (tmp_path / "mixed.csv").read_text()
    assert all(text in mixed for text in ("Page /page", "blocked_address"))
    items = list(map(json.loads, result.stdout.splitlines()))
    assert {"price": 3, "timeout": 77, "stamped": True} in items
    assert items.count({"refused": "blocked_address", "stamped": True}) == 1
    assert [content(item)["title"] for item in items if "parse" in item] == ["Page /page"]
    assert {hit.headers["User-Agent"] for hit in site.hits} == {"theirs"}
    assert forbidden.contacts == 0


def test_the_example_spider_follows_a_sites_links(site, tmp_path):
    home = site.add("/", article(body=f"{SENTENCES} <a href=/a>One</a> <a href=/b#end>two</a>"))
    site.add("/a", article(body=f"{SENTENCES} <a href=/#top>Home</a> <a href=/c>three</a>"))
    arguments = ("-a", f"site={home}", "-s", ALLOW, "-O", "out.jsonl")
    run(*SCRAPY, "runspider", ROOT / "examples/site_spider.py", *arguments, cwd=tmp_path)
    records = read_records((tmp_path / "out.jsonl").read_text())
    assert sorted(record["url"] for record in records) == [
        home + end for end in ("", "a", "b", "c")
    ]
    assert all("tide tables" in record["markdown"] for record in records)


def test_the_project_deploys_to_scrapyd(site, tmp_path):
    source, home, port = tmp_path / "source", tmp_path / "scrapyd", free_port()
    left_out = shutil.ignore_patterns(".*", "__pycache__", "tests", "build", "*.egg-info")
    shutil.copytree(ROOT, source, symlinks=True, ignore=left_out)
    with (source / "scrapy.cfg").open("a") as config:
        config.write(f"url = http://127.0.0.1:{port}/\n")
    home.mkdir()
    (home / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\nitems_dir = items\npoll_interval = 0.2\n"
    )
    (home / "urls.txt").write_text(site.url + "/a")
    api = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)

    def is_up():
        with suppress(httpx.ConnectError):
            return api.get("/daemonstatus.json")

    with start(sys.executable, "-m", "scrapyd", cwd=home) as scrapyd:
        try:
            wait_until(is_up)
            deployed = run(sys.executable, "-m", "scrapyd_client.deploy", cwd=source)
            assert '"spiders": 1' in deployed.stdout, deployed.stderr
            job = {"project": "htmlparse_spiders", "spider": "pages", "setting": ALLOW}
            api.post("/schedule.json", data=job | {"urls": str(home / "urls.txt")})
            [done] = wait_until(lambda: api.get("/listjobs.json").json()["finished"])
            [record] = read_records(api.get(done["items_url"]).text)
        finally:
            scrapyd.terminate()
    assert content(record)["title"] == "Page /a"
    assert SENTENCES in content(record)["text"]["simplifiedHtml"]
