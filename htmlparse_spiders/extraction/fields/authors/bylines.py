"""The bylines that a page shows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from htmlparse_spiders.extraction.fields.authors.names import (
    is_given_name,
    is_person,
    is_personal,
    names_in,
)
from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Candidate, cues

_MARKED = """[class*=author i], [class*=byline i], [class*=autor i], [class*=auteur i],
    [data-testid*=author i], a:is([rel~=author], [href*='/author'], [href*='/autor'])"""
_POSTER = """[class*=username i], [class*=user-name i], [class*=poster], .creator, [data-author],
    a:is([href*='/user' i], [href*='/u/'], [href*='member'], [href*='/profile' i], [href^=user])"""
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


def byline_text(page: ParsedPage) -> Iterator[Candidate]:
    """A line such as "By Ada Reed" near the headline."""
    return _by_lines(page, page.layout.opening)


def closing_byline(page: ParsedPage) -> Iterator[Candidate]:
    return _by_lines(page, page.layout.ending)


def byline_element(page: ParsedPage) -> Iterator[Candidate]:
    """What the markup calls an author."""
    positions = dict.fromkeys((*page.layout.opening, *page.layout.ending, *page.layout.span))
    return _marked_names(page, _MARKED, positions)


def first_poster(page: ParsedPage) -> Iterator[Candidate]:
    if page.page_type == "forum":
        start = page.layout.span.start
        # With no headline, the opening starts at the first post's text, below its author's name.
        first = page.layout.top if page.layout.headline else max(start - 12, 0)
        positions = range(min(first, max(start - 6, 0)), max(start, page.layout.top) + 24)
        yield from islice(_marked_names(page, f"{_POSTER}, {_MARKED}", positions), 4)


def name_by_headline(page: ParsedPage) -> Iterator[Candidate]:
    """A name alone, or beside a date."""
    top = page.layout.top
    return _bare_names(page, (at for at in page.layout.opening[1:] if -3 <= at - top <= 7))


def _by_lines(page: ParsedPage, positions: Iterable[int]) -> Iterator[Candidate]:
    phrases, blocks = page.phrases, page.body.blocks
    for position in positions:
        text, element = blocks[position].text, blocks[position].element
        if len(text) > _LONGEST_LINE or (page.layout.headline and position == page.layout.top):
            continue
        if (glued := _GLUED.match(text)) and phrases.is_all("by", glued[0]):
            text = f"{glued[0]} {text[glued.end() :]}"
        if not (by := phrases.search("by", text)):
            continue
        before, rest = text[: by.start()].rstrip(), text[by.end() :].strip(" :：")
        if phrases.search("other_role", before[-22:]) and not re.search(r"[\d|•·]", before[-8:]):
            continue
        if is_apart := not rest and position + 1 < len(blocks):
            rest, element = blocks[position + 1].text[:_LONGEST_LINE], blocks[position + 1].element
        rest = _up_to_next_part(page, element, rest)
        if not (names := names_in(page, rest)):
            continue
        is_set_off = not before or not before[-1].isalpha() or any(dates_in(page, before))
        is_phrase = " " in by[0]
        if not (is_set_off or is_phrase or is_personal(phrases, names[0])):
            continue
        facts = cues(
            opens_the_line=not before,
            follows_words=not is_set_off,
            is_a_phrase=is_phrase,
            has_a_colon=text[by.end() :].lstrip().startswith((":", "：")),
            on_the_next_line=is_apart,
            in_a_sentence=text.endswith((".", "?", "!")) and text.rpartition(" ")[2][0].islower(),
            ends_at_the_name=_SEGMENT.split(rest)[0].endswith(names[-1]),
            long_line=len(text) > 90,
        )
        facts += _name_cues(page, element, names)
        is_far = abs(position - page.layout.top) > 3
        if element.tag not in ("th", "pre") and not _is_other_by(page, names[0], facts, is_far):
            yield Candidate(rest, facts, position)


def _is_other_by(page: ParsedPage, name: str, facts: list[str], is_far: bool) -> bool:
    """Whether a line is "By Monday Harbour Street was empty.", or "By Region" further down."""
    if "is_a_phrase" in facts or "linked" in facts:
        return False
    if name.islower() and (" " in name or "in_a_sentence" in facts):
        return True
    if "opens_the_line" not in facts:
        return False
    if "in_a_sentence" in facts:
        return not is_person(page.phrases, name)
    return is_far and _is_mere_word(name) and "has_a_colon" not in facts


def _up_to_next_part(page: ParsedPage, element: Element, rest: str) -> str:
    """`rest`, cut where markup starts something new straight after a name, or with the next."""
    texts = texts_of(element, 20)
    for number, text in enumerate(texts):
        start = rest.find(text) if len(text) > 2 else -1
        end = start + len(text)
        after = rest[end:].lstrip()
        if start < 0 or not (after[:1].isupper() or after[:1] == "@"):
            continue
        if page.phrases.starts("and", after):
            break
        if not start or is_person(page.phrases, text):
            others = takewhile(lambda name: is_person(page.phrases, name), texts[number + 1 :])
            return "\n".join((rest[:end], *others))
    return rest


def _marked_names(page: ParsedPage, selector: str, positions: Iterable[int]) -> Iterator[Candidate]:
    """The names in the matching elements. Like elements side by side are co-authors."""
    elements = page.document.tree.select(selector)[:60]
    groups: dict[tuple[str, str, int], tuple[Element, list[str]]] = {}
    for position, element in page.layout.placed(elements, list(positions))[:16]:
        classes = (element.attr("class") or "").lower()
        is_other = _NO_NAME.search(classes) and "name" not in classes
        if is_other or element.tag in ("body", "article") or not (raw := _name_in(page, element)):
            continue
        if not _has_other_role(page, element, position) and not _is_quoted(element):
            kind = (element.tag, classes)
            reach = 0 if page.page_type == "forum" else 3
            near = (key for key in groups if key[:2] == kind and abs(position - key[2]) <= reach)
            groups.setdefault(next(near, (*kind, position)), (element, []))[1].append(raw)
    for (_, classes, position), (element, raws) in groups.items():
        raw = raws[0] if page.page_type == "forum" else "\n".join(raws)
        facts = [f"class: {word}" for word in _CLASS_WORDS.findall(classes[:200])]
        facts += cues(all_its_text=len(texts_of(element, 2)) == 1, marked_link=element.tag == "a")
        facts += _name_cues(page, element, names := names_in(page, raw))
        # One word that links to something other than a profile is a section or a topic.
        is_topic = (
            _is_mere_word(names[0]) and "linked" in facts and "linked_to_a_profile" not in facts
        )
        if not is_topic or page.page_type == "forum" or element.attr("rel"):
            yield Candidate(raw, facts, position)


def _has_other_role(page: ParsedPage, element: Element, position: int) -> bool:
    blocks = page.body.blocks
    line, name = blocks[position].text[:300], next(element.stripped_strings, "")[:100]
    before = line[: max(line.find(name), 0)] or (blocks[position - 1].text if position else "")
    return len(before) < _LONGEST_LINE and bool(
        page.phrases.search("other_role", before[-24:]) and page.phrases.search("by", before[-8:])
    )


def _name_in(page: ParsedPage, element: Element) -> str:
    parts = texts_of(element, 8)
    if not parts or len(parts[0]) > 100:
        return ""
    # A wrapper holds the date and the section too, so its text has to look like a person's name.
    for raw in dict.fromkeys([_up_to_next_part(page, element, " ".join(parts)), *parts[:3]]):
        names = names_in(page, raw)
        if names and (len(parts) == 1 or all(is_personal(page.phrases, name) for name in names)):
            return raw
    return ""


def _bare_names(page: ParsedPage, positions: Iterable[int]) -> Iterator[Candidate]:
    for position in positions:
        text, element = page.body.blocks[position].text, page.body.blocks[position].element
        if len(text) > 140 or position == page.layout.top:
            continue
        if date := next(dates_in(page, text), None):
            text = f"{text[: date.start]} | {text[date.end :]}"
        for segment in _SEGMENT.split(text)[:4]:
            segment = segment.strip(" ,-–")
            if not segment[:1].isalpha() or segment[0].islower() or segment.endswith((":", "?")):
                continue
            start = segment.split(maxsplit=3)[:3]
            if sum(map(str.islower, start)) > 1 and not is_given_name(start[0]):
                continue
            raw = _up_to_next_part(page, element, segment)
            names = names_in(page, raw)
            if (
                not names
                or not raw.startswith(names[0])
                or _has_other_role(page, element, position)
            ):
                continue
            if is_personal(page.phrases, names[0]) or agency_named(names[0]):
                facts = _name_cues(page, element, names) + cues(
                    beside_a_date=date,
                    a_known_name=is_person(page.phrases, names[0]) or agency_named(names[0]),
                    in_another_alphabet=not names[0].isascii(),
                )
                # Two capitalised words with nothing more to say for them are a section's name.
                if set(facts) - {"linked", "partly_linked", "quoted"}:
                    facts += cues(all_the_segment=len(raw) < len(", ".join(names)) + 5)
                    yield Candidate(raw, facts, position)


def _is_mere_word(name: str) -> bool:
    return name.isascii() and name.isalpha() and name.istitle() and not is_given_name(name)


def _is_quoted(element: Element) -> bool:
    """Whether `element` is in a caption or quotation, and not in a wrapper named after one."""
    quote = element.closest(_QUOTED)
    return quote is not None and quote.tag not in ("body", "main") and quote.find("h1") is None


def _name_cues(page: ParsedPage, element: Element, names: list[str]) -> list[str]:
    name = names[0]
    links = [*islice(element.iter_elements("a"), 9), element.closest("a")]
    link = next((a for a in links if a is not None and name in a.text[:200]), None)
    texts = [collapse(a.text[:200]) for a in links if a is not None]
    boxes = islice(element.ancestors, 3)
    pictures = (img for box in boxes for img in islice(box.iter_elements("img"), 2))
    return cues(
        linked=link is not None,
        partly_linked=link is not None and names[-1] not in texts,
        linked_to_a_profile=link is not None and _PROFILE.search(link.attr("href") or ""),
        quoted=_is_quoted(element),
        beside_a_portrait=any(name in (img.attr("alt") or "") for img in pictures),
    )
