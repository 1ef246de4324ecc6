"""Putting a page's posts together."""

import weakref
from bisect import bisect_left
from collections import Counter
from collections.abc import Container
from typing import NamedTuple, TypeVar

from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline, places_of
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.posts.column_features import Column, Span, contest
from htmlparse_spiders.extraction.posts.columns import beside, find_columns, holds
from htmlparse_spiders.extraction.posts.declared import Post
from htmlparse_spiders.extraction.posts.replies import Links
from htmlparse_spiders.extraction.posts.sheet import FIGURE, KEPT, TEXT, Sheet
from htmlparse_spiders.extraction.posts.slot_features import slot_contest
from htmlparse_spiders.extraction.posts.slots import Slot, Slots
from htmlparse_spiders.extraction.posts.stamps import CLOCK, find_stamps
from htmlparse_spiders.extraction.posts.texts import Texts
from htmlparse_spiders.extraction.ranking import Features, ranker

T = TypeVar("T")

TEXT_RANKER, AUTHOR_RANKER, DATE_RANKER = "post_text", "post_author", "post_date"
_SHORTEST_OPENING, _AROUND_OPENING = 30, 30
_LEAST_IN_BODY = 0.3
_LONG_TABLE, _LEAST_PROSE = 20_000, 0.002
_MOST_STAMPS_OF_A_LONE_POST = 5
# Like options share their chance, so "none" must outweigh them all. Posts have a name and a date.
_DOUBTS = {TEXT_RANKER: 0.6, AUTHOR_RANKER: 0.9, DATE_RANKER: 0.9}
_MOST_TURNS = 4
"""A page may have several sets of posts: a question, its answers and their comments."""


class Shown(NamedTuple):
    """A post, and where it stands."""

    text: Span
    frame: Span
    stamp: int | None
    signature: int
    """The piece at which that starts, or else the frame's end."""
    is_body: bool
    html: str
    author: str | None
    slots: Slots


def shown_posts(page: ParsedPage) -> list[Shown]:
    # The page keeps the result, and a cycle would hold its tree until the collector runs.
    sheet = sheet_of(weakref.proxy(page))
    if sheet is None:
        return []
    found = sorted(_in_columns(sheet), key=lambda each: each.text.start)
    if sheet.page.page_type == "forum" and (column := _opening(sheet, found)):
        for opening in _posts_in(sheet, column, is_first=False):
            if found and _has_borrowed_date(opening, found[0]):
                found[0] = found[0]._replace(stamp=opening.stamp)
            else:
                found.insert(0, opening)
    return found


def _has_borrowed_date(opening: Shown, first: Shown) -> bool:
    """Whether it is a banner or a title, and the date near it is that of the post below."""
    if opening.stamp is None:
        return False
    is_between = first.stamp is None and opening.stamp >= opening.text.stop
    return is_between or opening.stamp == first.stamp


def completed(found: list[Shown]) -> list[Post]:
    """With what a thread's body has no need of: their dates, permalinks and parents."""
    if not found:
        return []
    sheet = found[0].slots.sheet
    # An answer's frame may hold its comments.
    ends = [each.frame.start for each in found[1:]] + [len(sheet.texts)]
    frames = [
        each.frame._replace(stop=max(min(each.frame.stop, end), each.text.stop))
        for each, end in zip(found, ends, strict=True)
    ]
    links = Links(sheet, [each.text for each in found], frames)
    posts = []
    for number, (each, parent) in enumerate(zip(found, links.parents(), strict=True)):
        date = None if each.stamp is None else each.slots.date_at(each.stamp)
        url = links.permalink(number, each.stamp)
        posts.append(Post(each.html, each.author, date and date.text, url, parent))
    return posts


def _in_columns(sheet: Sheet) -> list[Shown]:
    columns, sets = find_columns(sheet), list[tuple[Column, list[Shown]]]()
    for _ in range(_MOST_TURNS):
        features = contest(sheet, columns, is_first=not sets)
        if (chosen := _best(TEXT_RANKER, columns, features)) is None:
            break
        posts = _posts_in(sheet, chosen, is_first=not sets)
        sets += [(chosen, posts)] if posts else []
        columns = beside(columns, chosen) if posts else [c for c in columns if c is not chosen]
    found = []
    for column, posts in sets:
        # The names and dates of the comments on an answer are not the answer's.
        others = (each for each, _ in sets if each is not column)
        inner = [frame for each in others if holds(column, each) for frame in each.frames]
        taken = {at for frame in inner for at in range(frame.start, frame.stop)}
        found += _posts_in(sheet, column, is_first=True, taken=taken) if taken else posts
    return found


def _opening(sheet: Sheet, found: list[Shown]) -> Column | None:
    """A first post that is marked up unlike its replies: what the body has before them."""
    outline, page = sheet.outline, sheet.page
    # With many dates and no replies, it is an index of threads.
    if not found and len(sheet.stamps) > _MOST_STAMPS_OF_A_LONE_POST:
        return None
    end = min((each.frame.start for each in found), default=len(sheet.texts))
    headline = page.body.blocks[page.layout.top].stop if page.layout.headline else 0
    blocks = [block for block in page.body.kept if headline <= block.start and block.stop <= end]
    prose = [block for block in blocks if len(block.text) - block.link_chars > _SHORTEST_OPENING]
    if not prose or page.body.outline is not outline:
        return None
    around = set(sheet.path(prose[0].box))
    node = next(each for each in sheet.path(prose[-1].box) if each in around)
    if len(prose) == 1 and outline.tags[node] == "p":
        node = outline.parents[node]
    own = [block for block in blocks if outline.starts[node] <= block.start < outline.stops[node]]
    start, stop = own[0].start, own[-1].stop
    if not found and sheet.sums([start], [stop])[FIGURE, 0] > 1:  # the counts of a short index
        return None
    frame = Span(own[0].box, max(start - _AROUND_OPENING, 0), min(stop + _AROUND_OPENING, end))
    return Column([Span(node, start, stop)], [frame])


def sheet_of(page: ParsedPage) -> Sheet | None:
    """None for a page that plainly has no posts, as most have not."""
    if page.document.file_kind:
        return None
    outline = page.layout.outline
    if page.page_type != "forum" and _is_only_figures(outline):
        return None
    stamps = find_stamps(outline, page.phrases) if outline.blocks else {}
    if not (outline.blocks and (stamps or page.page_type == "forum")):
        return None
    sheet = Sheet(page, outline, stamps)
    return sheet if page.page_type == "forum" or _has_signs_of_posts(sheet) else None


def _is_only_figures(outline: Outline) -> bool:
    """A long timetable has times enough for a thread, and next to no sentences."""
    blocks = outline.blocks
    if len(blocks) < _LONG_TABLE:
        return False
    sizes = (len(block.text.encode(errors="replace")) for block in blocks)
    return sum(size > _SHORTEST_OPENING for size in sizes) < _LEAST_PROSE * len(blocks)


def _has_signs_of_posts(sheet: Sheet) -> bool:
    """A date in something named as a comment or a post; or several like times of day or ages."""
    outline, stamps = sheet.outline, list(sheet.stamps)
    headlines = [outline.starts[node] for node in places_of(outline.tags, ["h1"])]
    for node in (sheet.concepts & concept_bits("comment forum")).nonzero()[0].tolist():
        start, stop = outline.starts[node], outline.stops[node]
        is_dated = bisect_left(stamps, start) < bisect_left(stamps, stop)
        if is_dated and node > 1 and bisect_left(headlines, start) == bisect_left(headlines, stop):
            return True
    kinds = Counter(
        (outline.tags[node], outline.classes[node], outline.classes[outline.parents[node]])
        for at, node in sheet.stamps.items()
        if CLOCK.search(text := outline.pieces[at]) or sheet.page.phrases.search("ago", text[:200])
    )
    return max(kinds.values(), default=0) >= 3


def _posts_in(
    sheet: Sheet, column: Column, *, is_first: bool, taken: Container[int] = ()
) -> list[Shown]:
    slots, texts = Slots(sheet, column, taken), Texts(sheet, column.texts)
    author = _starter(slots) or _best(
        AUTHOR_RANKER, slots.authors, slot_contest(slots, slots.authors, of_dates=False)
    )
    date = _best(DATE_RANKER, slots.dates, slot_contest(slots, slots.dates, of_dates=True))
    names = slots.filled(author, slots.name_at) if author else {}
    stamps = slots.filled(date, slots.date_at) if date else {}
    found: list[Shown] = []
    is_thread = sheet.page.page_type == "forum"
    sizes = sheet.sums(*([span[end] for span in column.texts] for end in (1, 2))).sum(1)
    is_body = bool(sizes[KEPT] > _LEAST_IN_BODY * sizes[TEXT])
    # One block with a name and a date near it may be a notice, or the page's footer.
    if is_thread and len(column.texts) == 1 and not is_body:
        return found
    # Only on a forum, and only for its main posts, is a name or a date alone enough.
    if not ((author or date) if is_first and is_thread else author and date):
        return found
    for number, (text, frame) in enumerate(zip(column.texts, column.frames, strict=True)):
        name, stamp = names.get(number), stamps.get(number)
        # An advert between the posts may be marked up as one.
        if name is None and stamp is None and author and date:
            continue
        signature = texts.signature_in(text._replace(stop=max(text.stop, frame.stop)))
        marks = [at for at in (name, stamp) if at is not None]
        text = texts.narrowed(text, marks, signature)
        if html := texts.html(text):
            signed = None if name is None else slots.name_at(name)
            found.append(Shown(text, frame, stamp, signature, is_body, html, signed, slots))
    return found


def _starter(slots: Slots) -> Slot | None:
    """For a thread's lone or opening post: where it shows the author of the page."""
    page = slots.sheet.page
    if page.page_type != "forum" or len(slots.zones) > 1 or not (name := AUTHOR.of(page)):
        return None
    return next((slot for slot in slots.authors if slots.name_at(slot.pieces[0]) == name), None)


def _best(name: str, options: list[T], features: list[Features]) -> T | None:
    chances = ranker.shipped_ranker(name).chances(features)
    if chances[-1] > _DOUBTS[name]:
        return None
    return options[chances.index(max(chances[:-1]))]
