"""A thread's body: each post under the name of its author."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from operator import attrgetter

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.body.outline import CODE_TAGS
from htmlparse_spiders.extraction.page.tree import collapse, escape
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.posts.thread import Shown, shown_posts
from htmlparse_spiders.extraction.writing.opening import Known
from htmlparse_spiders.extraction.writing.simplified_html import simplified_html

_SHORTEST_PROSE = 50


def forum_html(page: ParsedPage) -> str:
    """Empty unless the page is a thread whose posts hold most of what the body's model chose."""
    if page.page_type != "forum" or page.body.is_whole:
        return ""
    # Sets of posts that the model takes for asides, as it does the comments on answers, stay out.
    posts = [shown for shown in page.once(shown_posts) if shown.is_body]
    if not posts:
        return ""
    strays = _strays(page, posts)
    if 2 * sum(len(block.text) for blocks in strays.values() for block in blocks) > len(
        page.body.text
    ):
        return ""
    # The model judges each line alone, but a thread shows all of its dates or none.
    has_dates = 2 * sum(_keeps_date(page, shown) for shown in posts) >= len(posts)
    parts = [(shown.text.start, _signed(page, shown, with_date=has_dates)) for shown in posts]
    known = Known(page.layout.headline.text if page.layout.headline else None)
    for (number, is_inside), blocks in strays.items():
        body = replace(page.body, kept=blocks)
        markup = simplified_html(page.document, body, known)
        # Without a rule, what has no name would read as the last author's.
        start = max(blocks[0].start, posts[number].text.start + 1) if is_inside else blocks[0].start
        parts.append((start, markup if is_inside or not markup else f"<hr>{markup}"))
    return "".join(markup for _, markup in sorted(parts)).removeprefix("<hr>")


def _keeps_date(page: ParsedPage, shown: Shown) -> bool:
    """Whether the model takes the post's date for part of the body."""
    if shown.stamp is None:
        return False
    at = bisect_right(page.body.kept, shown.stamp, key=attrgetter("start")) - 1
    return at >= 0 and shown.stamp < page.body.kept[at].stop


def _signed(page: ParsedPage, shown: Shown, *, with_date: bool) -> str:
    """Under its author's name, and its date as the page shows it."""
    name, stamp = shown.author, shown.stamp
    line = f"<strong>{escape(name)}</strong>" if name else ""
    # A date that a script has yet to fill in stands with some other piece.
    if with_date and name and stamp is not None and shown.slots.sheet.shows_stamp(stamp):
        date = collapse(shown.slots.sheet.outline.pieces[stamp])
        line += f" · {escape(date)}" if date and name not in date else ""
    return (f"<p>{line}</p>" if line else "<hr>") + shown.html


def _strays(page: ParsedPage, posts: list[Shown]) -> dict[tuple[int, bool], list[Block]]:
    """The body's prose that is in no post's text: by the last frame, and whether it is in that."""
    texts, frames = [shown.text for shown in posts], [shown.frame for shown in posts]
    starts, opens = [text.start for text in texts], [frame.start for frame in frames]
    runs = defaultdict(list)
    for block in page.body.kept:
        last = bisect_right(starts, block.stop - 1) - 1
        if last < 0 or block.start >= texts[last].stop:
            number = bisect_right(opens, block.start) - 1
            is_inside = number >= 0 and block.start < frames[number].stop
            if not (is_inside and block.start >= posts[number].signature):
                runs[number, is_inside].append(block)
    strays = {}
    for place, blocks in runs.items():
        prose = [at for at, block in enumerate(blocks) if _is_prose(block)]
        if prose:
            strays[place] = blocks[prose[0] : prose[-1] + 1] if place[0] >= 0 else blocks
    return strays


def _is_prose(block: Block) -> bool:
    size = len(block.text.encode(errors="replace")) - block.link_chars
    return size >= _SHORTEST_PROSE or block.element.tag in CODE_TAGS
