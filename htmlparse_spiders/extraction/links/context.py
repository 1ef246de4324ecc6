"""What a followed page carries from the pages that led to it. Stores hold these, as JSON."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.links.addresses import address

MOST_PAGES = 1_000_000
"""For each start URL, unless the user sets another limit."""


@dataclass(frozen=True, slots=True)
class FollowOptions:
    """How far the user lets a crawl go."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_depth: int | None = None
    max_pages: int | None = None
    avoids_traps: bool = True
    keeps_noindex: bool = False
    """Also true on a site whose start URL is marked `noindex`."""
    is_entry: bool = False
    """The start URL is one of a feed's or sitemap's many, which mostly link to the same pages."""

    @property
    def is_limited(self) -> bool:
        return self.max_depth is not None or self.max_pages is not None

    @property
    def most_pages(self) -> int:
        return self.max_pages or MOST_PAGES

    def scope(self, asked: str, final: str) -> str:
        """What the addresses of a start URL's pages begin with: its host, and perhaps a folder."""
        path = address(final.partition("#")[0]).partition("?")[0]
        if self.include:
            return path[: path.index("/") + 1]
        # Some servers take the slash off a folder's URL, which must not widen the scope.
        if f"{path}/" == address(asked if "://" in asked else f"http://{asked}").partition("?")[0]:
            return f"{path}/"
        return path[: path.rindex("/") + 1]

    def allows(self, url: str) -> bool:
        if self.include and not any(re.search(pattern, url) for pattern in self.include):
            return False
        return not any(re.search(pattern, url) for pattern in self.exclude)


class TrapEvidence(NamedTuple):
    """What suggests that a crawl is in a trap. It is gathered from link to link."""

    steps: int = 0
    """How many links in a row changed only a number or a date."""
    stale: int = 0
    """By how many the pages of those steps that said nothing new outnumber the others."""
    contents: tuple[int, ...] = ()
    """A checksum of the content of each of the last of those pages."""
    repeats: int = 0
    """How many links added a part to the URL that the page before had offered too."""
    offers: tuple[int, ...] = ()
    """A checksum of each part that the last page offered to add."""
    doubt: int = 0
    """As `stale`, of the pages in a calendar that are new only in figures, or far from today."""
    figures: int = 0
    """A checksum of the figures on the last of those pages."""

    @classmethod
    def from_json(cls, values: list[Any]) -> "TrapEvidence":
        return cls(*(tuple(each) if isinstance(each, list) else each for each in values))  # type: ignore[arg-type]


NO_EVIDENCE = TrapEvidence()


class FollowContext(NamedTuple):
    """How the crawl came to a page. A start URL's has only the options."""

    options: FollowOptions
    start_key: str = ""
    """The start URL's key, in hex."""
    scope: str = ""
    """What the addresses of the start URL's pages begin with, as in `example.com/docs/`."""
    depth: int = 0
    evidence: TrapEvidence = NO_EVIDENCE


class Link(NamedTuple):
    url: str
    address: str
    evidence: TrapEvidence = NO_EVIDENCE
    limit: str | None = None
    """The name of the limit that keeps it from being followed."""


class Links(NamedTuple):
    """What a worker found on a page."""

    scope: str
    found: list[Link]
    is_noindex: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples cross from a worker several times as fast as named ones."""
        return _unpickled, (self.scope, list(map(tuple, self.found)), self.is_noindex)


def _unpickled(scope: str, found: list[tuple[Any, ...]], is_noindex: bool) -> Links:
    return Links(scope, list(map(partial(tuple.__new__, Link), found)), is_noindex)
