"""Fetching the later pages of a story or thread, so that all of them make one record."""

from typing import Any

from scrapy.crawler import Crawler

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.page_numbers import Step, piece_address, step_between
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
        elif item.is_link and (first := _start_that_it_links_to(item)):
            item.answer.is_part, item.content.first_page = True, first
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


def _start_that_it_links_to(page: Page) -> str | None:
    """The first page of the piece that it is a part of, if the crawl will follow that."""
    if not (page.content and page.fetch and page.results.links):
        return None
    content, links = page.content, [link for link in page.results.links.found if not link.limit]
    if first := content.first_page:
        return first if any(link.address == address(first) for link in links) else None
    # A post's permalink may show the first page, with a pager that does not go on from its own URL.
    path = (url := page.fetch.final_url).partition("?")[0]
    thread = piece_address(path)
    if content.page_type != "forum" or content.next_page or piece_address(url) == thread:
        return None
    own = (link.url for link in links if piece_address(link.url) == thread)
    steps = {step_between(path, each) for each in own}
    return path if Step.NEXT in steps and steps & {Step.SAME, Step.TO_ONE} else None
