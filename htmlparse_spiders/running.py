"""Running one crawl to its end, for `scrapy crawl` and `htmlparse` alike."""

import logging
import resource
import sys
from contextlib import suppress
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler

from htmlparse_spiders.collector import collect_less_often, settle
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.output.closing import conclude
from htmlparse_spiders.runs.run import run_of

logger = logging.getLogger(__name__)

EXIT_STATUS = {"finished": 0, "failed": 1, "interrupted": 130}
_OPEN_FILES = 10_240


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


def trim_overhead() -> None:
    """For a process that is ours alone, once its log has its handlers."""
    # Scrapy makes two debug messages for each page, and leaves it to the handlers to drop them.
    handlers = logging.root.handlers + (scrapys := logging.getLogger("scrapy")).handlers
    scrapys.setLevel(min((handler.level for handler in handlers), default=logging.NOTSET))
    collect_less_often()


def allow_more_open_files() -> None:
    """The usual soft limit, 256 or 1,024, is too few for the connections of a wide crawl."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
