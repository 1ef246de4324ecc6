"""What the policy needs of a store. Each method is atomic, can be repeated, and decides nothing."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.items import Page

VISITED = "done"
"""As a link's `limit`: its page has been fetched as a start URL."""


class Status(StrEnum):
    RESERVED = "reserved"
    """For a listed URL that has yet to answer."""
    GRANTED = "granted"
    """The page has its record or is sure to get it, and has been counted."""
    WORKED = "worked"
    """The output has it from an earlier run, and it has not been counted."""
    FAILED = "failed"
    """The same, for a failure record."""


class Claim(NamedTuple):
    """Says, under each of a page's keys, that the page needs no second record."""

    record: bytes
    """The key of the one that it has."""
    status: Status
    group: str | None = None
    """The link group to which its links were added, if they were."""
    depth: int = 0
    """The page's depth at that time."""


class Query(NamedTuple):
    start_key: str
    visit_key: bytes
    keys: Sequence[bytes]


class Standing(NamedTuple):
    """The answer to a query."""

    claims: dict[bytes, Claim]
    """In the order of its keys."""
    pages: int
    """How many have been counted for its start URL."""
    is_counted: bool = False
    """This very visit is among them: a worker died before it could store the record."""


class Store(Protocol):
    async def look_up(self, queries: Sequence[Query]) -> list[Standing]: ...

    async def claim(
        self, keys: Collection[bytes], claim: Claim, unclaimed: Query, count_up_to: int | None
    ) -> bool:
        """Put the claim under the keys and, with `count_up_to`, count the visit as a page.

        False, with nothing done, if an `unclaimed` key has a claim or the count would pass that.
        """

    async def add_links(self, page: Page, links: Sequence[Link]) -> None:
        """Line up those that are new to the page's link group, and note those that have a limit.

        One without a limit replaces one with, and a shorter way replaces a longer.
        """
