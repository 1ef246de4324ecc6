"""Fetching the later pages of a story or thread, so that all of them make one record."""

from typing import Any

from scrapy.crawler import Crawler

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Answer
from htmlparse_spiders.items.results import Results
from htmlparse_spiders.joining.piece import Piece, is_joinable
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import Unfinished


class JoiningPipeline(Component):
    """The one `Page` goes round again for each later page, and so has its record or none of it.

    Nothing of it is stored until then: a run that is resumed begins again at its first page.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pieces: dict[int, Piece] = {}
        """By ticket."""

    def process_item(self, item: Any) -> Any:
        if not (isinstance(item, Page) and item.joins_pages) or item.waited_for:
            return item
        if item.answer.later_url:
            piece = self._pieces.pop(item.ticket)
            piece.add(item.answer, item.results)
        elif not is_joinable(item) or not item.content:
            return item
        elif item.is_link and _links_to_its_start(item):
            item.answer.is_part = True
            return item
        elif item.content.next_page or item.content.comment_pages:
            piece = Piece(item.answer, item.results, self._options.max_joined_pages)
        else:
            return item
        if not (url := piece.next_url()):
            item.answer, item.results = piece.finished()
            return item
        item.answer, item.results = Answer(later_url=url), Results()
        spider: Any = self._crawler.spider
        # Or a host's whole list would be fetched, and held, before its first second page.
        request = spider.request([item], callback=spider.parse, priority=1)
        self._pieces[item.ticket] = piece
        self._crawler.engine.crawl(request)
        raise Unfinished("it goes on")


def _links_to_its_start(page: Page) -> bool:
    """Whether it is a later page of a piece whose first page the crawl will follow."""
    first, links = page.content and page.content.first_page, page.results.links
    if not (first and links):
        return False
    return any(link.address == address(first) and not link.limit for link in links.found)
