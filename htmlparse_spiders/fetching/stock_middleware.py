"""Keeping Scrapy's own middleware, and a project's subclasses of it, from going round the guard."""

import sys

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware


def restrain_stock_middleware(crawler: Crawler) -> None:
    """Call it once the middleware is built."""
    # It would copy `http_proxy` into `meta`, where it passes for the choice of the user's code.
    if proxy_middleware := crawler.get_downloader_middleware(HttpProxyMiddleware):
        proxy_middleware.proxies.clear()
    # Its tldextract would download the suffix list. With no address, it reads its bundled copy.
    if cookies := sys.modules.get("scrapy.downloadermiddlewares.cookies"):
        from tldextract import TLDExtract  # slow to import, and by now imported

        for value in vars(cookies).values():
            if isinstance(value, TLDExtract):
                value.suffix_list_urls = ()
