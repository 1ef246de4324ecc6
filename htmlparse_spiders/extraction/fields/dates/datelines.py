"""The dates that a page shows, in `<time>` elements and in lines of text."""

import re
from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in, may_hold_date
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Candidate, cues

_MASTHEAD = """header, [role=banner], #header, [class*=masthead i], [id*=masthead i],
    [class*=topbar i], [class*=top-bar i], [class*=today i], [class*=current-date i]"""
_STAMPS = ("datetime", "data-timestamp", "data-time", "data-date", "title")
_STAMPED = """[datetime], [data-timestamp], [data-time], [data-date],
    [title]:is([class*=time], [class*=date])"""
_CLASS_WORDS = re.compile(r"date|datum|time|publi|meta|byline|post|event")
_LABELS = ("other_date", "updated", "published")
_LABEL_REACH, _LONGEST_LINE, _PROSE_OPENING = 32, 200, 70


def times(page: ParsedPage) -> list[Candidate]:
    """The `<time>` elements from the opening to the ending. Their cues hold any label."""
    layout, found = page.layout, []
    tagged = page.document.tagged
    elements = (tagged("time", "abbr.published") or tagged(_STAMPED))[:30]
    for position, element in layout.placed(elements, [*layout.opening, *layout.ending])[:8]:
        line, shown = page.body.blocks[position].text, collapse(element.text[:400])
        before = line[: max(line.find(shown), 0)] or _label_above(page, position)
        names = f"{element.attr('class')} {element.attr('itemprop')}".lower()
        marks = cues(published="publish" in names, updated="update" in names or "modif" in names)
        label = (_label(page, f"{before[-24:]} {shown[:20]}") or marks)[:1]
        raw = next(filter(None, map(element.attr, _STAMPS)), element.text)
        if not _is_in_masthead(page, element, position):
            found.append(Candidate(raw, label + _markup_cues(element), position))
    return found


def opening_lines(page: ParsedPage) -> list[Candidate]:
    return list(datelines(page, page.layout.opening))


def ending_lines(page: ParsedPage) -> list[Candidate]:
    return list(datelines(page, page.layout.ending))


def datelines(page: ParsedPage, positions: Iterable[int]) -> Iterator[Candidate]:
    for position in positions:
        block = page.body.blocks[position]
        # Prose may open with its date, as a press release does.
        is_prose = len(block.text) > _LONGEST_LINE
        text = block.text[:_PROSE_OPENING] if is_prose else block.text
        is_running = is_prose and block.kept and position > page.layout.top + 4
        is_headline = page.layout.headline and position == page.layout.top and not is_prose
        if is_running or is_headline or not may_hold_date(page, text):
            continue
        if block.element.tag == "pre" or block.element.find("code") is not None:
            continue
        stamps = list(dates_in(page, text))
        # Style sheets set apart what the markup runs together: "TravelMarch 4, 20245 min".
        spaced = " ".join(texts_of(block.element))
        if spaced != text and spaced.replace(" ", "") == text.replace(" ", ""):
            apart = list(dates_in(page, spaced))
            text, stamps = (spaced, apart) if len(apart) > len(stamps) else (text, stamps)
        done = 0
        for stamp in stamps[:3]:
            before, after = text[done : stamp.start].rstrip(), text[stamp.end :].lstrip()
            done = stamp.end
            label = _label(
                page, before[-_LABEL_REACH:] if stamp.start else _label_above(page, position)
            )
            facts = cues(
                in_prose=is_prose,
                alone=len(before) + len(after) < 6,
                among_many_words=len(before) + len(after) > 60,
                follows_a_word=before[-1:].isalpha()
                and (not label or (is_prose and len(before) > 20)),
                before_a_word=after[:1].islower(),
                before_a_dash=after.startswith(tuple(":|-–—)/(")),
                in_a_sentence=len(before) + len(after) > 25
                and text.endswith((".", "。", "!", "?")),
                beside_a_byline=page.phrases.search("by", text),
                in_figures=not any(map(str.isalpha, text[stamp.start : stamp.end][:8])),
            )
            # A sentence tells of some event: "The pier was closed on 3 May 2019, and …".
            is_told = "follows_a_word" in facts and "beside_a_byline" not in facts
            is_told = is_told and (is_prose or "in_a_sentence" in facts)
            if not is_told and not _is_in_masthead(page, block.element, position):
                facts += label + _markup_cues(block.element)
                yield Candidate(text[stamp.start : stamp.end], facts, position)


def _label_above(page: ParsedPage, position: int) -> str:
    above = page.body.blocks[position - 1].text if position else ""
    return above if len(above) < 25 and not any(map(str.isdigit, above)) else ""


def _label(page: ParsedPage, before: str) -> list[str]:
    """What the words before a date call it, if anything."""
    return [label for label in _LABELS if before and page.phrases.search(label, before)][:1]


def _markup_cues(element: Element) -> list[str]:
    named = [element, *element.select("[class]")[:3]]
    classes = " ".join(each.attr("class") or "" for each in named)[:300].lower()
    facts = [f"class: {word}" for word in _CLASS_WORDS.findall(classes)]
    return facts + cues(in_a_figure=element.closest("figure") is not None)


def _is_in_masthead(page: ParsedPage, element: Element, position: int) -> bool:
    """Whether a date stands above the piece and apart from it, as today's does."""
    if position >= page.layout.top or element.closest("article, main") is not None:
        return False
    top, masthead = page.body.blocks[page.layout.top].element, element.closest(_MASTHEAD)
    is_apart = masthead is not None and masthead not in top.ancestors
    return is_apart or top.closest("article, main") is not None
