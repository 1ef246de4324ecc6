"""The private-address middleware: early, clear refusals, ahead of the check at connect time."""

from ada_url import HostType
from scrapy import Request
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.addresses import AddressPolicy
from htmlparse_spiders.fetching.urls import fetchable
from htmlparse_spiders.runs.component import Component

GUARDED_HANDLER = "htmlparse_spiders.fetching.handler.GuardedDownloadHandler"


class AddressGuardMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        handlers = crawler.settings.getwithbase("DOWNLOAD_HANDLERS")
        for scheme in ("http", "https"):
            handler = handlers[scheme]
            if handler not in (GUARDED_HANDLER, None):
                raise RunError(
                    f"the address guard cannot hold: DOWNLOAD_HANDLERS names {handler} for {scheme}"
                )
        if crawler.settings.getdict("DOWNLOAD_HANDLERS_BY_NAME"):
            raise RunError("the address guard cannot hold with DOWNLOAD_HANDLERS_BY_NAME")
        self._policy = AddressPolicy(self._options.allow_network)

    def process_request(self, request: Request) -> None:
        url = fetchable(request.url)
        # The parser has read decimal, hex and octal spellings as a browser does.
        if url.host_type != HostType.DEFAULT:
            self._policy.check(url.hostname.strip("[]"))
