"""The bylines that a page shows."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from htmlparse_spiders.extraction.fields.authors.names import (
    is_given_name,
    is_like_full_name,
    is_person,
    names_in,
)
from htmlparse_spiders.extraction.fields.dates.parsing import dates_in, is_a_period
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate, cues

_AUTHOR_CLASSES = re.compile("author|autor|auteur|byline")
_AUTHOR_LINKS = "[rel~=author], [href*='/author'], [href*='/autor']"
_POSTER_CLASSES = re.compile(f"user-?name|poster|creator|{_AUTHOR_CLASSES.pattern}")
_POSTER_LINKS = f"""{_AUTHOR_LINKS}, [href*='/user' i], [href*='/u/'], [href*=member],
    [href*='/profile' i], [href^=user]"""
_NO_NAME = re.compile(r"role|job|position|social|label|count|authori[tz]|topic|categor|[-_]tags?\b")
_CLASS_WORDS = re.compile(r"byline|name|bio|desc|avatar|image|title|user|box|meta")
_QUOTED = "figure, figcaption, blockquote, [class*=caption i], [class*=breadcrumb i]"
_PROFILE = re.compile(
    r"author|autor|profil|people|person|staff|team|writer|contributor|user|member|/(?:@|by/|u/)"
)
_SEGMENT = re.compile(r" ?[|•·∙⋅] ?| [-–—/] ")
# Style sheets set apart what the markup runs together: "ByAda Reed".
_GLUED = re.compile(r"[A-Z][a-z]{1,5}(?=[A-Z])")
_LONGEST_LINE = 200


def after_by(page: ParsedPage, positions: Sequence[int]) -> Iterator[Candidate]:
    """A line such as "By Ada Reed"."""
    phrases, blocks, top = page.phrases, page.body.blocks, page.layout.top
    for position in page.layout.lines_mentioning("by", positions, _LONGEST_LINE):
        text, element = blocks[position].text, blocks[position].element
        if page.layout.headline and position == top:
            continue
        if (glued := _GLUED.match(text)) and phrases.is_all("by", glued[0]):
            text = f"{glued[0]} {text[glued.end() :]}"
        if not (by := phrases.search("by", text)) or element.tag in ("th", "pre"):
            continue
        before, rest = text[: by.start()].rstrip(), text[by.end() :].strip(" :：")
        if phrases.search("other_role", before[-22:]) and not re.search(r"[\d|•·]", before[-8:]):
            continue
        if is_apart := not rest and position + 1 < len(blocks):
            rest, element = blocks[position + 1].text[:_LONGEST_LINE], blocks[position + 1].element
        if not (names := names_in(page, rest := _up_to_next_part(page, element, rest))):
            continue
        facts = _link_cues(element, names[0]) + cues(
            quoted=_is_quoted(element),
            opens_the_line=not before,
            ends_at_the_name=_SEGMENT.split(rest)[0].endswith(names[-1]),
            follows_words=before[-1:].isalpha() and not any(dates_in(page, before)),
            is_a_phrase=" " in by[0],
            has_a_colon=text[by.end() :].lstrip().startswith((":", "：")),
            on_the_next_line=is_apart,
            in_a_sentence=text.endswith((".", "?", "!")) and text.rpartition(" ")[2][0].islower(),
            long_line=len(text) > 90,
            far=abs(position - top) > 3,
        )
        if not _is_other_by(page, names[0], facts):
            yield Candidate(rest, facts, position)


def opening_byline(page: ParsedPage) -> list[Candidate]:
    """Several such lines in the body that name no person are its parts: "By Air", "By Sea"."""
    found = list(after_by(page, page.layout.opening))
    parts = {
        each.raw
        for each in found
        if page.body.blocks[each.position or 0].kept
        and {"linked", "is_a_phrase", "has_a_colon"}.isdisjoint(each.cues)
        and not is_given_name(each.raw.partition(" ")[0])
    }
    return [] if len(parts) == len(found) > 1 else found


def closing_byline(page: ParsedPage) -> list[Candidate]:
    """Three or more bylines below the text are those of teasers."""
    found = list(after_by(page, page.layout.ending))
    return found if len(found) < 3 else []


def _is_other_by(page: ParsedPage, name: str, facts: list[str]) -> bool:
    """Whether a line is "Sorted by date", "By Monday the street was empty." or "By Region"."""
    if "follows_words" in facts and "is_a_phrase" not in facts:
        return not is_like_full_name(page.phrases, name)
    if "in_a_sentence" in facts:
        is_other = not is_person(page.phrases, name)
    else:
        is_other = (name.islower() and " " in name) or ("far" in facts and _is_mere_word(name))
    return is_other and not {"is_a_phrase", "linked", "has_a_colon"}.intersection(facts)


def marked_as_author(page: ParsedPage) -> Iterator[Candidate]:
    for positions in (page.layout.opening, page.layout.ending):
        yield from _marked_names(page, positions, _AUTHOR_CLASSES, _AUTHOR_LINKS)


def first_poster(page: ParsedPage) -> Iterator[Candidate]:
    if page.page_type == "forum":
        top, start = page.layout.top, page.layout.span.start
        # With no headline, the opening starts at the first post's text, below its author's name.
        first = min(top, start - 6) if page.layout.headline else start - 12
        near = range(first, min(max(start, top) + 24, len(page.body.blocks)))
        yield from islice(_marked_names(page, near, _POSTER_CLASSES, _POSTER_LINKS), 4)


def _marked_names(
    page: ParsedPage, positions: Sequence[int], classes: re.Pattern[str], links: str
) -> Iterator[Candidate]:
    """The names in the elements so marked. Like elements are co-authors, unless in a thread."""
    groups: dict[object, tuple[int, Element, list[str]]] = {}
    is_thread = page.page_type == "forum"
    for position, element in page.layout.elements_at(positions, classes=classes, links=links)[:12]:
        names = (element.attr("class") or "").lower()
        is_other = (_NO_NAME.search(names) and "name" not in names) or _is_quoted(element)
        if not is_other and (raw := _name_in(page, element)):
            kind = element if is_thread else (element.tag, names)
            if not _has_other_role(page, element, position):
                groups.setdefault(kind, (position, element, []))[2].append(raw)
    for position, element, raws in groups.values():
        facts = _link_cues(element, name := names_in(page, raws[0])[0])
        # One word that links to something other than a profile is a section or a topic.
        if is_thread or facts != ["linked"] or not _is_mere_word(name):
            hints = _CLASS_WORDS.findall((element.attr("class") or "")[:200].lower())
            yield Candidate("\n".join(raws), facts + [f"class: {word}" for word in hints], position)


def _name_in(page: ParsedPage, element: Element) -> str:
    parts = texts_of(element, 8)
    if not parts or len(parts[0]) > 100:
        return ""
    # A wrapper holds the date and the section too, so its text has to look like a person's name.
    for raw in dict.fromkeys([_up_to_next_part(page, element, " ".join(parts)), *parts[:3]]):
        names = names_in(page, raw)
        if names and (
            len(parts) == 1 or all(is_like_full_name(page.phrases, name) for name in names)
        ):
            return raw
    return ""


def bare_names(page: ParsedPage) -> Iterator[Candidate]:
    """A name by the headline, alone or beside a date."""
    dated = set()
    for position in page.layout.opening[1:]:
        text, element = page.body.blocks[position].text, page.body.blocks[position].element
        if len(text) > 140 or not -3 <= position - page.layout.top <= 7:
            continue
        if is_a_period(text, dates := list(dates_in(page, text))):  # the life of its subject
            continue
        if dates:
            text = f"{text[: dates[0].start]} | {text[dates[0].end :]}"
            dated |= {position, position + 1}
        for segment in (each.strip(" ,-–") for each in _SEGMENT.split(text)[:4]):
            first, link = segment.partition(" ")[0].rstrip(","), _link_cues(element, segment)
            # Two capitalised words are a section's name, and a person's linked name a topic,
            # unless more speaks for them.
            is_known = is_given_name(first) or agency_named(first) or not segment.isascii()
            if not (position in dated or "linked_to_a_profile" in link or (is_known and not link)):
                continue
            names = names_in(page, raw := _up_to_next_part(page, element, segment))
            name = names[0] if names and raw.startswith(names[0]) else ""
            is_name = name and (is_like_full_name(page.phrases, name) or agency_named(name))
            if is_name and not _has_other_role(page, element, position):
                facts = cues(not_in_ascii=not name.isascii(), quoted=_is_quoted(element))
                yield Candidate(raw, facts + _link_cues(element, name), position)


def _up_to_next_part(page: ParsedPage, element: Element, rest: str) -> str:
    """`rest`, cut where markup starts something new straight after a name, or with the next."""
    texts = texts_of(element, 20)
    for number, text in enumerate(texts):
        before, found, after = rest.partition(text)
        after = after.lstrip() if len(text) > 2 else ""
        is_new = (after[:1].isupper() or after[:1] == "@") and not page.phrases.starts("and", after)
        if is_new and (not before or is_person(page.phrases, text)):
            others = takewhile(lambda name: is_person(page.phrases, name), texts[number + 1 :])
            return "\n".join((before + found, *others))
    return rest


def _has_other_role(page: ParsedPage, element: Element, position: int) -> bool:
    """Whether "Reviewed by" or the like stands before `element`, on its line or the one above."""
    blocks = page.body.blocks
    line, name = blocks[position].text[:300], next(element.stripped_strings, "")[:100]
    before = line[: max(line.find(name), 0)] or (blocks[position - 1].text if position else "")
    by = len(before) < _LONGEST_LINE and page.phrases.search("by", before[-8:])
    return bool(by and page.phrases.search("other_role", before[-24:]))


def _is_mere_word(name: str) -> bool:
    return name.isascii() and name.isalpha() and name.istitle() and not is_given_name(name)


def _is_quoted(element: Element) -> bool:
    """Whether `element` is in a caption or quotation, and not in a wrapper named after one."""
    quote = element.closest(_QUOTED)
    return quote is not None and quote.tag not in ("body", "main") and quote.find("h1") is None


def _link_cues(element: Element, name: str) -> list[str]:
    for link in (*islice(element.iter_elements("a"), 9), element.closest("a")):
        if link is not None and name in link.text[:200]:
            return cues(linked=True, linked_to_a_profile=_PROFILE.search(link.attr("href") or ""))
    return []
