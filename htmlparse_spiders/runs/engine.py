"""What Scrapy's engine has no public name for."""

from scrapy.crawler import Crawler


def wake(crawler: Crawler) -> None:
    """Have the engine ask its scheduler now. When idle, it asks only every five seconds."""
    if slot := crawler.engine._slot:
        slot.nextcall.schedule()


def is_closing(crawler: Crawler) -> bool:
    slot = crawler.engine._slot
    return slot is None or slot.closing is not None


async def send_to_pipelines(crawler: Crawler, item: object) -> None:
    """For an item that comes from no response. It returns once the item has been through them."""
    scraper = crawler.engine.scraper
    try:
        await scraper.start_itemproc_async(item, response=None)
    finally:
        # A closing scraper waits for the item, but looks again only when a response is done.
        if (slot := scraper.slot) and slot.closing and slot.is_idle() and crawler.spider:
            slot.closing.callback(crawler.spider)
