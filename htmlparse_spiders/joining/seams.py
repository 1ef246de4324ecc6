"""Joining pages' bodies and posts, without what the site repeats on each page."""

import re
from html import unescape
from typing import Any

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.items import PrimaryContent

Post = dict[str, Any]

_TAG = re.compile(r"<(/?)(?!br|hr|img)[a-z][^<>]*+>")
_ANY_TAG = re.compile(r"<[^<>]*+>")
_TARGET = re.compile(r'<a href="([^"]*)"')
_NAME_LINE = re.compile(r"<p>(<strong>[^<>]*</strong>)[^<>]*</p>")
_COUNT = re.compile(r"\W*\w{0,8}\W*(\d{1,3}) ?(?:[^\W\d]{1,4}|/) ?\d{1,3}\W*\w?")
_LONGEST_PAGER = 120
_EDGE = 3


def joined_body(contents: list[PrimaryContent], urls: list[str]) -> str:
    """`urls` are those of the pages, and of any that they go on to."""
    own = {address(url) for url in urls if url}
    pages = [
        _without_pager(_blocks(content.simplified_html or ""), number, own)
        for number, content in enumerate(contents, 1)
    ]
    is_thread = contents[0].page_type == "forum"
    undated = [_undated(page) for page in pages] if is_thread else pages
    for later, compared in zip(pages[1:], undated[1:], strict=True):
        opening = _shared(undated[0], compared)
        # The same member may well open both pages.
        del later[: opening - bool(opening and _NAME_LINE.fullmatch(later[opening - 1]))]
    for earlier in pages[:-1] if not is_thread else ():
        del earlier[len(earlier) - _shared(earlier[::-1], pages[-1][::-1]) :]
    return "".join(block for page in pages for block in page)


def joined_outline(pages: list[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """An anchor is for the record's URL, where those of later pages lead nowhere."""
    later = (each for page in pages[1:] for each in page[_shared(pages[0], page) :])
    return [*pages[0], *(each | {"anchor": None} for each in later)]


def joined_posts(pages: list[list[Post]]) -> list[Post]:
    """Each page may open with the first post, or end with the same comments."""
    posts: list[Post] = []
    earlier: dict[object, int] = {}
    for page in pages:
        places: list[int] = []
        keys = [_identity(post) for post in page]
        for key, post in zip(keys, page, strict=True):
            places.append(earlier.get(key, len(posts)))
            if key not in earlier:
                parent = post["reply_to"]
                posts.append(post | {"reply_to": None if parent is None else places[parent]})
        earlier |= dict(zip(keys, places, strict=True))
    return posts


def _shared(one: list[Any], other: list[Any]) -> int:
    """How many blocks both open with."""
    pairs = zip(one, other, strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(one), len(other)))


def _undated(blocks: list[str]) -> list[str]:
    """A post's age, such as "3 minutes ago", may move on between two fetches."""
    return [name[1] if (name := _NAME_LINE.fullmatch(block)) else block for block in blocks]


def _identity(post: Post) -> object:
    """A date that is counted back from the fetch differs by seconds from page to page."""
    anchor = (post["url"] or "").partition("#")[2]
    return post["author"], post["markdown"], anchor or (post["published_at"] or "")[:10]


def _blocks(body: str) -> list[str]:
    """The outermost elements of simplified HTML."""
    blocks, depth, start = [], 0, 0
    for tag in _TAG.finditer(body):
        depth += -1 if tag[1] else 1
        if not depth:
            blocks.append(body[start : tag.end()])
            start = tag.end()
    return blocks


def _without_pager(blocks: list[str], number: int, own: set[str]) -> list[str]:
    def is_pager(block: str) -> bool:
        if len(text := unescape(_ANY_TAG.sub("", block))) > _LONGEST_PAGER or "<img" in block:
            return False
        count = _COUNT.fullmatch(text)
        targets = (unescape(url) for url in _TARGET.findall(block))
        return bool(count and int(count[1]) == number) or any(
            address(url) in own for url in targets
        )

    return [
        block
        for at, block in enumerate(blocks)
        if _EDGE <= at < len(blocks) - _EDGE or not is_pager(block)
    ]
