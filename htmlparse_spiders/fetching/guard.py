"""The private-address middleware: early, clear refusals, ahead of the check at connect time."""

from typing import Self

from ada_url import HostType
from scrapy import Request
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.addresses import AddressPolicy
from htmlparse_spiders.fetching.urls import fetchable
from htmlparse_spiders.options import options_of

GUARDED_HANDLER = "htmlparse_spiders.fetching.handler.GuardedDownloadHandler"


class AddressGuardMiddleware:
    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        handlers = crawler.settings.getwithbase("DOWNLOAD_HANDLERS")
        for scheme in ("http", "https"):
            handler = handlers[scheme]
            if handler not in (GUARDED_HANDLER, None):
                raise RunError(
                    f"the address guard cannot hold: DOWNLOAD_HANDLERS names {handler} for {scheme}"
                )
        if crawler.settings.getdict("DOWNLOAD_HANDLERS_BY_NAME"):
            raise RunError("the address guard cannot hold with DOWNLOAD_HANDLERS_BY_NAME")
        return cls(AddressPolicy(options_of(crawler).allow_network))

    def process_request(self, request: Request) -> None:
        url = fetchable(request.url)
        # The parser has read decimal, hex and octal spellings as a browser does.
        if url.host_type != HostType.DEFAULT:
            self._policy.check(url.hostname.strip("[]"))
