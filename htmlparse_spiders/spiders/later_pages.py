"""Seeing that a followed page which calls itself a later one is really joined, on one machine."""

from copy import copy

from htmlparse_spiders.extraction.links.page_numbers import piece_address
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Answer
from htmlparse_spiders.items.results import Results


class LaterPages:
    def __init__(self) -> None:
        self._joined: set[str] = set()
        """The addresses of the first pages of pieces."""
        self._waiting: dict[str, list[tuple[Page, str]]] = {}
        """By their first page's address, each with its link's id."""

    def note_piece(self, *first_urls: str) -> list[str]:
        """Gives the ids of the links that waited for it."""
        self._joined.update(names := set(map(piece_address, first_urls)))
        return [link_id for name in names for _, link_id in self._waiting.pop(name, ())]

    def must_wait(self, page: Page, link_id: str) -> bool:
        first = piece_address((page.content and page.content.first_page) or "")
        if first in self._joined:
            return False
        bare = copy(page)
        bare.answer, bare.results, bare.ticket, bare.is_alone = Answer(), Results(), 0, True
        self._waiting.setdefault(first, []).append((bare, link_id))
        return True

    def release(self) -> list[tuple[Page, str]]:
        """Call it when all else has answered. No piece has those that are left."""
        waiting, self._waiting = self._waiting, {}
        return [each for pages in waiting.values() for each in pages]
