"""Setting up a process that is ours alone."""

import logging
import resource
from contextlib import suppress

from htmlparse_spiders.support.garbage import collect_less_often

_OPEN_FILES = 10_240


def trim_overhead() -> None:
    """Call it once the log has its handlers."""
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
