"""The two things that Scrapy's engine has no public name for."""

from scrapy.crawler import Crawler


def wake(crawler: Crawler) -> None:
    """Have the engine ask its scheduler now. When idle, it asks only every five seconds."""
    if slot := crawler.engine._slot:
        slot.nextcall.schedule()


def is_closing(crawler: Crawler) -> bool:
    slot = crawler.engine._slot
    return slot is None or slot.closing is not None
