"""Keeping a crawl open for callers who each ask for one page."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import install_reactor

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import Options
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.server.spider import ServerSpider
from htmlparse_spiders.settings.spiders import MAX_ACTIVE_SIZE
from htmlparse_spiders.support.process import allow_more_open_files, trim_overhead

SETTINGS = {
    "ROBOTSTXT_OBEY": False,
    "RETRY_ENABLED": False,
    # One caller's page must not make another caller wait: not for its host, nor for a worker.
    "HTMLPARSE_MAX_RETRY_AFTER": 0,
    "CONCURRENT_REQUESTS": 0,
    MAX_ACTIVE_SIZE: sys.maxsize,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1_000_000,
    "HTMLPARSE_SPARE_WORKERS": 4,
}


@asynccontextmanager
async def open_crawl(settings: Settings, options: Options) -> AsyncIterator[ServerSpider]:
    configure_logging(settings)
    allow_more_open_files()
    if settings.getbool("TWISTED_REACTOR_ENABLED"):
        install_reactor(settings["TWISTED_REACTOR"])  # over this loop, which runs it
    runner, ready = AsyncCrawlerRunner(settings), asyncio.Event()
    crawler = runner.create_crawler(ServerSpider)
    run_of(crawler).is_watched = True
    crawl = runner.crawl(crawler, ready=ready, **options.arguments)
    await asyncio.wait([crawl, asyncio.create_task(ready.wait())], return_when="FIRST_COMPLETED")
    if crawl.done():
        raise crawl.exception() or RunError(run_of(crawler).fault)
    assert isinstance(crawler.spider, ServerSpider)
    trim_overhead()
    try:
        yield crawler.spider
    finally:
        await runner.stop()
