"""Comparing each page with what the state file remembers of it."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.digests import targets_digest, text_digest
from htmlparse_spiders.runs.ledger import page_finished
from htmlparse_spiders.runs.removals import is_broken_link
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.runs.state import GONE, Remembered, state_of


class ChangesPipeline:
    """Sets `change`, and with `changed_only` drops the pages that need no new record."""

    def __init__(self, crawler: Crawler) -> None:
        self._state = state_of(crawler)
        self._run = run_of(crawler)
        self._proposed: dict[int, bytes] = {}
        crawler.signals.connect(self._remember, page_finished)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        if item.change == "removed" or (is_broken_link(item) and not self._state.knows(item)):
            if not (self._state.options.changed_only and self._state.knows_as_gone(item)):
                self._propose(item, GONE, None)
                return item
        elif item.change == "unchanged":  # the server, or its feed, said so
            item.error = None
            self._state.note_not_modified(item)
        elif item.has_failed:
            return item
        else:
            text, targets = text_digest(item), targets_digest(item)
            earlier = self._state.recall(item)
            item.change = _change(earlier, text, targets) if earlier else "new"
            self._propose(item, text, targets)
            is_needed = not earlier or item.change != "unchanged" or self._state.is_owed(earlier)
            if is_needed or not self._state.options.changed_only:
                return item
        self._run.skip("unchanged")
        raise DropItem("it has not changed", log_level="DEBUG")

    def _propose(self, page: Page, text: bytes, targets: bytes | None) -> None:
        self._state.propose(page, (text, targets))
        self._proposed[id(page)] = text

    def _remember(self, page: Page, response: object) -> None:
        proposed = self._proposed.pop(id(page), None)
        if page.has_failed and proposed != GONE:
            self._state.note_failure(page.key)
        elif proposed is not None:
            self._state.confirm(page, getattr(response, "body", b""))


def _change(earlier: Remembered, text: bytes, targets: bytes | None) -> str:
    # Targets count only where both runs read them: version 1 of the file kept none.
    targets_differ = targets and earlier.targets and targets != earlier.targets
    return "changed" if text != earlier.digest or targets_differ else "unchanged"
