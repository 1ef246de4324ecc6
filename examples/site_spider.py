"""The add-on in a spider of your own. To crawl a site, `htmlparse crawl --follow` does more.

scrapy runspider examples/site_spider.py -a site=https://example.com/ -O out.jsonl
"""

from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import urldefrag, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from htmlparse_spiders import page_from_response
from htmlparse_spiders.items import Page


class SiteSpider(CrawlSpider):
    name = "site"
    custom_settings = {  # noqa: RUF012
        "ADDONS": {"htmlparse_spiders.Addon": 0},
        "ROBOTSTXT_OBEY": True,
    }
    links = LinkExtractor(process_value=lambda url: urldefrag(url).url)
    rules = (Rule(links, callback="parse_page", follow=True),)

    def __init__(self, site: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.site = site
        self.allowed_domains = [urlsplit(site).hostname]

    async def start(self) -> AsyncIterator[Request]:
        # Unlike start_urls, this is filtered, so a link back home gives no second record.
        yield Request(self.site)

    def parse_start_url(self, response: Response, **_: Any) -> Iterator[Page]:
        return self.parse_page(response)

    def parse_page(self, response: Response) -> Iterator[Page]:
        yield page_from_response(response, formats="parse,markdown")
