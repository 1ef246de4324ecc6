import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil

from tests.support.api import Api, code
from tests.support.commands import assert_fails, has_ended, htmlparse
from tests.support.servers import article, wait_until

HEAVY_LOADER = """
import pathlib, time
from htmlparse_spiders.items.metadata_loader import MetadataLoader

class Loader(MetadataLoader):
    def populate(self):
        if self.document.title == "heavy":
            pathlib.Path(__file__).with_name("began").touch()
            while not pathlib.Path(__file__).with_name("may-end").exists():
                time.sleep(0.02)
        super().populate()
"""


def test_slow_calls_delay_no_other_overload_is_refused_and_sigterm_finishes_them(site, tmp_path):
    release = threading.Event()
    held = site.add("/held", lambda handler: (release.wait(60), handler.answer(article())))
    options = ("-s", "HTMLPARSE_MAX_CALLS=9", "--timeout", "60")
    with Api(tmp_path, *options, warm=False) as api, ThreadPoolExecutor(9) as pool:
        key = api.new_key()
        calls = [pool.submit(api.html_parser, key, url=held) for _ in range(8)]
        wait_until(lambda: len(site.hits) == 8)
        assert api.html_parser(key, url=site.url + "/quick").status_code == 200

        calls.append(pool.submit(api.html_parser, key, url=held))
        wait_until(lambda: len(site.hits_on("/held")) == 9)
        refused = api.html_parser(key, html="x")
        assert (code(refused), refused.headers["Retry-After"]) == ((503, "overloaded"), "1")
        assert api.client.get("/health").json()["status"] == "ok"

        workers = psutil.Process(api.process.pid).children()
        api.process.terminate()
        wait_until(lambda: not _listening(api.process))
        release.set()
        assert [call.result().status_code for call in calls] == [200] * 9
        assert api.process.wait(60) == 0
    assert workers and all(map(has_ended, workers))
    assert "Traceback" not in api.output


def _listening(process):
    return [
        c.laddr.ip for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
    ]


@contextmanager
def busy_with_a_heavy_page(tmp_path, setting):
    (tmp_path / "own.py").write_text(HEAVY_LOADER)
    options = ("-s", setting, "-s", "HTMLPARSE_METADATA_LOADER=own.Loader")
    api = Api(tmp_path, *options, warm=False, PYTHONPATH=str(tmp_path))
    with api, ThreadPoolExecutor(1) as pool:
        key = api.new_key()
        heavy = pool.submit(api.html_parser, key, html="<title>heavy</title>")
        wait_until((tmp_path / "began").exists)
        yield api, key, heavy


def test_a_heavy_page_delays_no_other(tmp_path):
    with busy_with_a_heavy_page(tmp_path, "HTMLPARSE_WORKERS=1") as (api, key, heavy):
        assert api.html_parser(key, html="<title>light</title>").json()["title"] == "light"
        assert not heavy.done()
        (tmp_path / "may-end").touch()
        assert heavy.result().json()["title"] == "heavy"


def test_it_listens_on_loopback_only_and_a_bad_start_is_one_line(api):
    assert _listening(api.process) == ["127.0.0.1"]
    assert_fails(
        htmlparse("serve", "--port", httpx.URL(api.url).port, env=api.env), "cannot listen"
    )
    assert_fails(htmlparse("serve", "--port", 0, "--allow-network", "lan", env=api.env), "CIDR")


def test_a_crawl_that_closes_while_posted_markup_is_extracted_answers_it_and_ends(tmp_path):
    with busy_with_a_heavy_page(tmp_path, "CLOSESPIDER_ITEMCOUNT=1") as (api, key, heavy):
        assert api.html_parser(key, html="<title>light</title>").status_code == 200
        wait_until(lambda: api.client.get("/health").status_code == 503)
        (tmp_path / "may-end").touch()
        assert heavy.result().json()["title"] == "heavy"
        workers = psutil.Process(api.process.pid).children()
        try:
            wait_until(lambda: all(map(has_ended, workers)))
        finally:
            api.process.kill()


OWN_PIPELINE = """
from scrapy.exceptions import DropItem

class Pipeline:
    def process_item(self, page):
        if page.metadata.title == "drop":
            raise DropItem("unwanted")
        page.metadata.title = {"keep": "kept"}[page.metadata.title]
        return page
"""


def test_posted_markup_meets_the_operators_pipelines(tmp_path):
    (tmp_path / "own.py").write_text(OWN_PIPELINE)
    setting = 'ITEM_PIPELINES={"own.Pipeline": 300}'
    with Api(tmp_path, "-s", setting, PYTHONPATH=str(tmp_path)) as api:
        key = api.new_key()
        assert api.html_parser(key, html="<title>keep</title>").json()["title"] == "kept"
        for title in ("drop", "raise"):
            assert code(api.html_parser(key, html=f"<title>{title}</title>"))[1] == "upstream_error"
