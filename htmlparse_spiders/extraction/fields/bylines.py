"""The bylines that a page shows."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from htmlparse_spiders.extraction.fields.author_names import (
    is_capitalised,
    is_person,
    is_personal,
    names_in,
)
from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.layout.landmarks import PARAGRAPH
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_NOT_THE_NAME = re.compile(
    r"bio|desc|avatar|image|img|photo|foto|role|job|position|social|label|count|authori[tz]", re.I
)
_QUOTED = "figure, figcaption, blockquote, [class*=caption i], [class*=breadcrumb i]"
_AVATAR = re.compile(r"avatar|author|profile|headshot|rounded-full")
_PROFILE = re.compile(r"author|autor|profile|people|person|staff|team|writer|contributor|/@|/by/")
_SEGMENT = re.compile(r" ?[|•·] ?| [-–—/] ")


def by_lines(page: ParsedPage, positions: Sequence[int]) -> Iterator[str]:
    """What follows "By" or "Author:" in the short blocks at `positions`."""
    phrases, blocks = page.phrases, page.body.blocks
    for position in positions:
        text, element = blocks[position].text, blocks[position].element
        if len(text) > 160 or (page.layout.headline and position == page.layout.top):
            continue
        if not (by := phrases.search("signed", text) or phrases.search("by", text)):
            continue
        before = text[: by.start()].rstrip()
        is_sentence = bool(phrases.starts("signed", text[by.start() :]))
        if before and not is_sentence and not _may_precede_byline(page, before):
            continue
        rest = text[by.end() :].strip(" :：")
        if not rest and position + 1 < len(blocks):
            rest, element = blocks[position + 1].text[:160], blocks[position + 1].element
        rest = _up_to_next_part(page, element, rest)
        if not (names := names_in(page, rest)) or page.asides.hold_block(position):
            continue
        is_plain = " " not in by[0] and text[by.end() :].lstrip()[:1] not in ":："
        is_linked = any(a.text.strip() == names[0] for a in islice(element.iter_elements("a"), 9))
        if is_linked or is_person(phrases, names[0]):
            yield rest
        # "By Monday the harbour was empty." is no byline, nor is the heading "By Region".
        elif is_plain and (_is_sentence(text) or element.tag in ("h2", "h3", "li")):
            continue
        elif " " not in names[0] and _SEGMENT.split(rest)[0].partition(",")[0] == names[0]:
            if not is_plain or before or abs(position - page.layout.top) <= 3:
                yield rest
        else:
            names = [name.removeprefix("the ") for name in names]
            is_clear = before or not is_plain or is_personal(phrases, names[0])
            if is_clear and all(is_capitalised(phrases, name) for name in names):
                yield rest


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "?", "!")) and not text.rpartition(" ")[2][0].isupper()


def _may_precede_byline(page: ParsedPage, before: str) -> bool:
    if before[-1] in "|•·":
        return True
    if page.phrases.search("other_role", before[-22:]) and not any(map(str.isdigit, before[-8:])):
        return False
    return before[-1] in "-–—/,)" or before[-1].isdigit() or any(dates_in(page, before))


def _up_to_next_part(page: ParsedPage, element: Element, rest: str) -> str:
    """`rest`, cut where markup starts something new straight after a name, or with the next."""
    texts = texts_of(element, 20)
    for number, text in enumerate(texts):
        if len(text) > 2 and rest.startswith(text) and rest[len(text) :].lstrip()[:1].isupper():
            if page.phrases.starts("and", rest[len(text) :].lstrip()):
                break
            others = takewhile(lambda name: is_person(page.phrases, name), texts[number + 1 :])
            return "\n".join((text, *others))
    return rest


def marked_names(
    page: ParsedPage, elements: list[Element], positions: Sequence[int]
) -> Iterator[str]:
    """The names in the innermost of `elements`, which the markup calls an author's."""
    found: list[tuple[int, Element, str]] = []
    for position, element in page.layout.placed(elements, positions)[:16]:
        if found and abs(position - found[0][0]) > 3:
            break
        names = (element.attr("class") or "").lower()
        if element.tag in ("body", "article") or (
            _NOT_THE_NAME.search(names) and "name" not in names
        ):
            continue
        if _is_quoted(element) or page.asides.hold_block(position):
            continue
        if (raw := _name_in(page, element)) and not _has_other_role(page, element, position):
            outer = set(islice(element.ancestors, 8))
            found = [item for item in found if item[1] not in outer]
            found.append((position, element, raw))
    if found:
        kind = (found[0][1].tag, found[0][1].attr("class"))
        alike = [raw for _, element, raw in found if (element.tag, element.attr("class")) == kind]
        yield "\n".join(alike[:1] if page.page_type == "forum" else alike)


def _is_quoted(element: Element) -> bool:
    """Whether `element` is in a legend or quotation, and not just in a wrapper named after one."""
    holder = element.closest(_QUOTED)
    return holder is not None and holder.find("h1") is None and holder.tag not in ("body", "main")


def _has_other_role(page: ParsedPage, element: Element, position: int) -> bool:
    blocks = page.body.blocks
    line, name = blocks[position].text[:300], next(element.stripped_strings, "")[:100]
    before = line[: max(line.find(name), 0)] or (blocks[position - 1].text if position else "")
    return len(before) < 200 and bool(
        page.phrases.search("other_role", before[-24:]) and page.phrases.search("by", before[-8:])
    )


def _name_in(page: ParsedPage, element: Element) -> str:
    parts = texts_of(element, 8)
    if not parts or len(parts[0]) > 100:
        return ""
    # A wrapper holds the date and the section too, so its text has to look like a person's name.
    is_exact = len(parts) == 1 and "byline" not in (element.attr("class") or "").lower()
    for raw in [_up_to_next_part(page, element, " ".join(parts)), *parts[:3]]:
        names = names_in(page, raw)
        if names and is_exact and (" " not in raw or is_capitalised(page.phrases, names[0])):
            return raw
        if names and all(is_personal(page.phrases, name) for name in names):
            return raw
    return ""


def bare_names(page: ParsedPage, positions: Sequence[int]) -> Iterator[str]:
    """Lines that are a person's name, alone or beside a date."""
    blocks, phrases = page.body.blocks, page.phrases
    title = TITLE.of(page) or ""
    for position in positions:
        text, element = blocks[position].text, blocks[position].element
        if len(text) > PARAGRAPH or element.tag in ("h1", "h2", "figcaption"):
            continue
        if date := next(dates_in(page, text), None):
            text = f"{text[: date.start]} | {text[date.end :]}"
        for segment in _SEGMENT.split(text)[:4]:
            segment = segment.strip(" ,-–")
            if (
                not segment[:1].isupper()
                or " " not in segment
                or "»" in segment
                or segment.endswith((".", ":", "?"))
            ):
                continue
            raw = _up_to_next_part(page, element, segment)
            names = names_in(page, raw)
            if not names or names[0] in title or not all(name.count(" ") < 4 for name in names):
                continue
            is_named = is_person(phrases, names[0]) or (
                is_personal(phrases, names[0]) and _has_profile(element, names[0])
            )
            if not is_named or not raw.startswith(names[0]) or _is_quoted(element):
                continue
            if not page.asides.hold_block(position) and not _has_other_role(
                page, element, position
            ):
                yield raw


def agency_names(page: ParsedPage, positions: Sequence[int]) -> Iterator[str]:
    """Lines that name a news agency, and are no picture's credit."""
    for block in page.layout.short_blocks(positions, 50):
        for segment in _SEGMENT.split(block.text):
            name = segment.partition(",")[0]
            if not agency_named(name) or block.link_chars or page.asides.hold(block.element):
                continue
            holder = block.element.closest("figure") or block.element.parent
            if holder is not None and holder.find("img") is None:
                yield name


def _has_profile(element: Element, name: str) -> bool:
    """Whether the name links to a person's page, or stands beside an avatar of that name."""
    link = element.select_one("a") or element.closest("a")
    if link is not None and name in link.text and _PROFILE.search(link.attr("href") or ""):
        return True
    pictures = (
        img for box in islice(element.ancestors, 3) for img in islice(box.iter_elements("img"), 2)
    )
    labels = (f"{img.attr('alt')} {img.attr('class')}".lower() for img in pictures)
    return any(name.lower() in label and _AVATAR.search(label) for label in labels)
