"""Whether the piece is an editor's round-up of several separate items."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.field import Flag, by_name, clean_flag
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.dates.published import PUBLISHED_AT
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_HEADINGS = ("h2", "h3", "h4")
_TO_A_PAGE = re.compile(r"(?:(?:https?:)?//[^/]++)?+/[^/]")
_MOST_BLOCKS = 250


@dataclass
class Item:
    text: str
    link: str = ""
    """The first page that it points to."""


def announced_items(page: ParsedPage) -> Iterator[str]:
    """A round-up by name, with the structure of one."""
    if page.page_type in ("product", "collection", "forum", "service"):
        return
    path = "/".join(page.site.url[:300].split("/")[3:]).replace("-", " ")
    name = f"{(TITLE.of(page) or '')}\n{page.document.title[:200]}\n{path}"
    if not (cue := page.phrases.search("digest", name)):
        return
    if not _is_edition(page) and page.page_type == "listing":
        return
    # The body model leaves out some lists of links, which are the substance here.
    blocks = page.body.blocks[page.layout.span.start : page.layout.span.stop][:_MOST_BLOCKS]
    items = _items(
        [block for block in blocks if block.kept or not page.asides.contain(block.element)]
    )
    linked = {item.link for item in items} - {""}
    is_list = len(linked) >= max(3, 0.3 * len(items))
    if is_list and (len(linked) >= 8 or _are_unrelated(items)):
        yield f"{cue[0]}: {len(items)} items, {len(linked)} linked"


def linked_items(page: ParsedPage) -> Iterator[str]:
    """Most of the body is unrelated items that each open with a link to another site."""
    if page.page_type not in ("article", "listing") or not PUBLISHED_AT.of(page):
        return
    kept = page.body.kept[:_MOST_BLOCKS]
    if sum(block.link_chars > 20 for block in kept) < max(4, len(kept) / 6):
        return
    items = _items(kept, linked_only=True)
    # An editor says something about each item; a bare list of links is a bibliography.
    outward = [
        i for i in items if len(i.text) > 100 and host_of(i.link) not in ("", page.site.host)
    ]
    share = sum(min(len(item.text), 700) for item in outward) / len(page.body.text)
    hosts = {host_of(item.link) for item in outward}
    if len(hosts) >= max(3, len(outward) / 2) and share > 0.6 and _are_unrelated(outward):
        yield f"{len(outward)} linked items"


def _is_edition(page: ParsedPage) -> bool:
    """An index has no date, author or number of its own."""
    is_numbered = any(map(str.isdigit, (TITLE.of(page) or "")))
    return is_numbered or bool(PUBLISHED_AT.of(page) or AUTHOR.of(page))


def _items(blocks: list[Block], *, linked_only: bool = False) -> list[Item]:
    """The body, cut at each heading, bold opening and linked list entry."""
    items: list[Item] = []
    for block in blocks:
        link, leads = _link(block)
        tag = block.element.tag
        if leads or (
            not linked_only and (tag in _HEADINGS or (tag == "li" and link) or _opens_bold(block))
        ):
            items.append(Item(block.text, link))
        elif items:
            items[-1].text += " " + block.text[:700]
            items[-1].link = items[-1].link or link
    return items


def _link(block: Block) -> tuple[str, bool]:
    """The block's first link to a page, and whether the block opens with that as a headline."""
    for anchor in islice(block.element.iter_elements("a"), 3 if block.link_chars else 0):
        if _TO_A_PAGE.match(target := anchor.attr("href") or ""):
            label = " ".join(anchor.text[:300].split())
            return target, len(label) > 15 and label[:15] in block.text[:22]
    return "", False


def _opens_bold(block: Block) -> bool:
    bold = next(block.element.iter_elements(("b", "strong")), None)
    return (
        bold is not None and len(text := bold.text.strip()) > 3 and block.text.startswith(text[:10])
    )


def _are_unrelated(items: list[Item]) -> bool:
    """Whether no subject runs through most of the items, as it does through an article's parts."""
    bags = [{word for word in words(item.text[:600]) if len(word) > 5} for item in items[:30]]
    counts = Counter(word for bag in bags for word in bag)
    return sum(count > max(2, len(bags) * 0.5) for count in counts.values()) == 0


IS_DIGEST = Flag(
    "is_digest",
    clean_flag,
    by_name(announced_items, linked_items),
    needs=lambda page: page.body.text,
)
