"""Running one crawl to its end, for `scrapy crawl` and `htmlparse` alike."""

import logging
import sys
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.output.closing import conclude
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.support.garbage import settle
from htmlparse_spiders.support.process import allow_more_open_files, trim_overhead

logger = logging.getLogger(__name__)

EXIT_STATUS = {"finished": 0, "failed": 1, "interrupted": 130}


def run_spider(spider: type[Spider], settings: Settings, /, **arguments: Any) -> int:
    return run_crawl(*set_up(spider, settings), arguments)


def set_up(
    spider: type[Spider], settings: Settings, *, has_progress: bool = True
) -> tuple[AsyncCrawlerProcess, Crawler]:
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    records_on_screen = "stdout:" in settings["FEEDS"] and sys.stdout.isatty()
    if has_progress and sys.stderr.isatty() and not records_on_screen:
        from htmlparse_spiders.cli.progress import show_progress

        show_progress(crawler)
    return process, crawler


def run_crawl(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> int:
    """Crawl, say on standard error how it went, and give the exit status."""
    run = run_of(crawler)
    run.is_watched = True
    allow_more_open_files()
    settle()
    crawler.signals.connect(settle, signals.engine_started)  # its components are imported by then
    crawler.signals.connect(trim_overhead, signals.spider_opened)
    task = process.crawl(crawler, **arguments)
    process.start()
    if raised := task.exception() if task.done() and not task.cancelled() else None:
        run.fault = str(raised) or repr(raised)
        if not isinstance(raised, RunError):
            logger.info("The crawl could not start", exc_info=raised)  # shown by --verbose
    summary, lines = conclude(crawler)
    for line in lines:
        print(line, file=sys.stderr)
    return EXIT_STATUS[summary.status]
