"""What one answer shows by itself, beside what we had of its page."""

from enum import Enum, auto
from typing import NamedTuple

from htmlparse_spiders.changes.impressions import Earlier, Impression, notice_marks
from htmlparse_spiders.extraction.links.addresses import identity
from htmlparse_spiders.following.found_pages import final_url, leads_elsewhere
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness

URL_MARK = "to "
REASONS = {
    Wholeness.NOTICE: "A wall or a notice stands in place of the page.",
    Wholeness.EMPTY: "The page had content, and now has none.",
    Wholeness.TEASER: "The page was whole, and is now a teaser.",
}


class Sign(Enum):
    SAME = auto()
    EDITED = auto()
    """Changed, and evidently the same piece."""
    REWRITTEN = auto()
    """So changed that it could be a notice which no verdict knows."""
    NEW = auto()
    """We had nothing better of it, though it may be a notice."""
    LESS = auto()
    """Less than we had: a wall, a shell or a teaser in place of the piece."""
    GONE = auto()
    MISSING = auto()
    """A 404 for a URL that a list or a feed still names."""
    DETOUR = auto()
    """A followed page that leads to another for now."""
    FAILED = auto()


class Finding(NamedTuple):
    sign: Sign
    site: str
    now: Impression | None = None
    earlier: Earlier | None = None
    marks: tuple[str, ...] = ()
    """What other pages' answers would have too, if this one stands in for them all."""
    is_set_aside: bool = False
    """It became a stand-in while its site was well, so that is no sign of an outage."""


def sign_of_not_found(page: Page, *, allows_removals: bool) -> Sign:
    is_sure = page.is_link or allows_removals or (page.fetch and page.fetch.status == 410)
    return Sign.GONE if is_sure else Sign.MISSING


def sign_of_answer(page: Page, earlier: Earlier | None, *, allows_removals: bool) -> Sign:
    if not earlier or earlier.wholeness is Wholeness.NOTICE:
        return Sign.NEW
    has_moved = leads_elsewhere(page) and page.fetch and page.fetch.has_moved
    if has_moved and allows_removals:
        return Sign.GONE
    if page.wholeness < earlier.wholeness:
        return Sign.LESS
    if leads_elsewhere(page):
        return Sign.GONE if has_moved else Sign.DETOUR
    return Sign.SAME if earlier.is_same else Sign.EDITED if earlier.is_alike else Sign.REWRITTEN


def marks_of(page: Page, now: Impression, earlier: Earlier | None) -> tuple[str, ...]:
    if earlier and earlier.is_alike:  # it is evidently itself, whatever others look like
        return ()
    marks = notice_marks(page, now, has_its_title=bool(earlier and earlier.has_title))
    if not (earlier and page.fetch):
        return marks
    target, usual = identity(final_url(page)), earlier.final_url or page.url or ""
    is_usual = target == identity(usual if "://" in usual else f"http://{usual}")
    return marks if is_usual else (*marks, URL_MARK + target)
