"""What two addresses say of whether they are pages of one piece or list."""

import re
from enum import Enum, auto
from functools import lru_cache

from htmlparse_spiders.extraction.page.sites import host_of

_PATH_AND_QUERY = re.compile(r"(?:(?:\w+:)?//[^/?#]*)?([^?#]*)\??([^#]*)")
_PAGE_KEY = re.compile(
    r"(?i)(paged?|page[_n]{0,2}(?:no|num|number|index|\d)|p[gn]?|seite|pagina|strona)=(\d{1,4})"
)
_PAGE_SEGMENT = re.compile(r"(?:[/_,.-](page|seite|pagina|p)[/_=-]?|[/_,])(\d{1,4})$", re.I)
_OFFSET_KEY = re.compile(r"(?i)(?:start\w*|st|offset|from|skip|limitstart)=(\d{1,6})")
# These turn the pages of something beside the piece.
_WIDGET = re.compile(
    r"(?i)comment.?page|[?&]cpage=|[?&](?:reviews?|comments?)[_-]?\w*=\d|replytocom"
)
_COMMENTS_PAGE = re.compile(r"(?i)[/?&](?:comments?[-_]?page[-=/]|cpage=)(\d{1,4})")
_PASSING_KEY = re.compile(r"(?i)utm_|(?:s|sid|phpsessid)=\w{24}")
_ENDING = re.compile(r"\.\w{3,5}$|/$")
_NUMBER = re.compile(r"\d{1,9}")
_LONGEST = 2000


class Step(Enum):
    SAME = auto()
    TO_ONE = auto()
    """From no number to 1, which is the second page where they are counted from 0."""
    NEXT = auto()
    """The same address with the next page's number, or a greater offset."""
    BACK = auto()
    FURTHER = auto()
    WIDGET = auto()
    NUMBER_UP = auto()
    """One number is one more, but nothing says that it counts pages."""
    NUMBERS = auto()
    LONGER = auto()
    """It adds to the address."""
    ELSEWHERE = auto()


def page_number(url: str) -> int:
    """Which page of several a URL names; 1 if it names none."""
    return _parts(url)[1] or 1


def last_name(url: str) -> str:
    """The last part of its path, which its other pages have too."""
    return _parts(url)[0].partition("&")[0].rpartition("/")[2]


def piece_address(first_page: str) -> str:
    """The same for `/topic` and `/topic/?page=1`."""
    return host_of(first_page) + _parts(first_page, numbered=False)[0]


def is_later_by_query(url: str) -> bool:
    """Such a URL has the `piece_address` of its first page."""
    _, number, _, offset = _parts(url, numbered=False)
    return (number or 1, offset) != (1, 0)


def comments_page_number(url: str) -> int | None:
    """Which page of a story's comments a URL names."""
    match = _COMMENTS_PAGE.search(url[:_LONGEST])
    return int(match[1]) if match else None


def without_comments_page(url: str) -> str:
    return _COMMENTS_PAGE.sub("", url[:_LONGEST])


def step_between(here: str, there: str) -> Step:
    if _WIDGET.search(there[:_LONGEST]):
        return Step.WIDGET
    if not here:
        return Step.NEXT if re.search(r"(?:page[=/-]|^\?p=)2\b", there) else Step.ELSEWHERE
    (stem, current, _, start), (other, number, is_named, offset) = _parts(here), _parts(there)
    if (stem, start) == (other, offset) and current in (
        number,
        None if number == 1 else number or 1,
    ):
        return Step.TO_ONE if current is None and number == 1 else Step.SAME
    if stem == other and offset != start:
        return Step.NEXT if offset > start else Step.BACK
    if current is not None and stem == other:
        # A bare number may be that of the next story, or of a chapter.
        if number == current + 1:
            return (
                Step.NEXT if is_named or (number < 10 and stem.count("-") > 1) else Step.NUMBER_UP
            )
        return Step.FURTHER if (number or 1) > current else Step.BACK
    # A number that ends the path may be the piece's own, and its second page add another.
    whole = _parts(here, numbered=False)[0]
    if number and other in (stem, whole) and (is_named or len(other) > 8):
        return Step.NEXT if number == 2 else Step.FURTHER
    if (
        is_named
        and number == (current or 1) + 1
        and stem.partition("&")[0] == other.partition("&")[0]
    ):
        return Step.LONGER
    return _by_shape(whole, _parts(there, numbered=False)[0])


def is_first_page(url: str, *, of: str) -> bool:
    """Whether `of` is a later page of `url`."""
    stem, later, _, start = _parts(of)
    other, number, _, offset = _parts(url)
    if other != stem:  # the number that ends it may be the piece's own
        other, number, _, offset = _parts(url, numbered=False)
    return other == stem and (number or 1, offset) == (1, 0) != (later or 1, start)


def _by_shape(here: str, there: str) -> Step:
    if _NUMBER.sub("0", here) == _NUMBER.sub("0", there):
        pairs = zip(_NUMBER.findall(here), _NUMBER.findall(there), strict=True)
        steps = [int(new) - int(old) for old, new in pairs if old != new]
        return Step.NUMBER_UP if steps == [1] else Step.NUMBERS
    return Step.LONGER if there.startswith(here) else Step.ELSEWHERE


@lru_cache(maxsize=64)
def _parts(url: str, *, numbered: bool = True) -> tuple[str, int | None, bool, int]:
    """A URL's path and query without its place; its page number; whether that is called one;
    and how many entries it skips."""
    path, query = _PATH_AND_QUERY.findall(url[:_LONGEST])[0]
    path, pairs = _ENDING.sub("", path), sorted(filter(None, query.split("&")))
    keys = (_PAGE_KEY.fullmatch, _OFFSET_KEY.fullmatch, _PASSING_KEY.match)
    rest = "".join(f"&{pair}" for pair in pairs if not any(key(pair) for key in keys))
    offset = next((int(key[1]) for key in map(_OFFSET_KEY.fullmatch, pairs) if key), 0)
    if key := next(filter(None, map(_PAGE_KEY.fullmatch, pairs)), None):
        return path + rest, int(key[2]), key[1] != "p", offset
    if numbered and (segment := _PAGE_SEGMENT.search(path, max(len(path) - 12, 0))):
        return path[: segment.start()] + rest, int(segment[2]), bool(segment[1]), offset
    return path + rest, None, False, offset
