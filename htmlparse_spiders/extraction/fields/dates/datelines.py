"""The dates that a page shows, in `<time>` elements and in lines of text."""

import re
from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in, is_a_period
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate, cues

_MASTHEAD = """header, [role=banner], #header, [class*=masthead i], [id*=masthead i],
    [class*=topbar i], [class*=top-bar i], [class*=today i], [class*=current-date i]"""
_CODE = "pre, :has(> code)"
TIME_TAGS = ("time", "relative-time", "time-ago", "amp-timeago")
_TIME_CLASSES = re.compile("time|date|published")
STAMP_ATTRIBUTES = ("datetime", "data-timestamp", "data-time", "data-date", "title")
_LABELS = ("other_date", "updated", "published")
_LONGEST_LINE, _PROSE_OPENING = 200, 70


def times(page: ParsedPage) -> list[Candidate]:
    """The elements that carry a date, in the opening and the ending. Their cues hold any label."""
    layout, found = page.layout, []
    for positions in (layout.opening, layout.ending):
        for position, element in layout.elements_at(positions, TIME_TAGS, _TIME_CLASSES)[:16]:
            stamps = filter(None, map(element.attr, STAMP_ATTRIBUTES))
            raw = next(stamps, element.text if element.tag == "time" else "")
            if raw and not _is_in_masthead(page, element, position):
                line, shown = page.body.blocks[position].text, collapse(element.text[:400])
                before = line[: max(line.find(shown), 0)] or _label_above(page, position)
                names = f"{element.attr('class')} {element.attr('itemprop')}".lower()
                is_update = "publish" not in names and ("update" in names or "modif" in names)
                label = _label(page, f"{before[-24:]} {shown[:20]}") or cues(updated=is_update)
                found.append(Candidate(raw, label, position))
    return found


def datelines(page: ParsedPage, positions: Iterable[int]) -> Iterator[Candidate]:
    top = page.layout.top
    for position in positions:
        block = page.body.blocks[position]
        # Prose may open with its date, as a press release does.
        is_prose = len(block.text) > _LONGEST_LINE
        text = block.text[:_PROSE_OPENING] if is_prose else block.text
        is_running = is_prose and block.kept and position > top + 4
        is_headline = page.layout.headline and position == top and not is_prose
        if is_running or is_headline:
            continue
        stamps, done = list(dates_in(page, text)), 0
        if not stamps or block.element.matches(_CODE) or is_a_period(text, stamps):
            continue
        for stamp in stamps[:5]:
            before, done = text[done : stamp.start].rstrip(), stamp.end
            label = _label(page, before[-32:] if stamp.start else _label_above(page, position))
            if not (label or before) and len(text) - stamp.end < 20:  # "3 May 2024 Received"
                label = [each for each in _label(page, text[stamp.end :]) if each != "updated"]
            others = len(before) + len(text) - stamp.end
            in_a_sentence = others > 25 and text.endswith((".", "。", "!", "?"))
            # A sentence tells of some event: "The pier was closed on 3 May 2019, and …".
            is_told = before[-1:].isalpha() and (not label or (is_prose and len(before) > 20))
            if is_told and (is_prose or in_a_sentence) and not page.phrases.search("by", text):
                continue
            if not _is_in_masthead(page, block.element, position):
                facts = cues(in_prose=is_prose, in_a_sentence=in_a_sentence, wordy=others > 60)
                yield Candidate(text[stamp.start : stamp.end], label + facts, position)


def _label_above(page: ParsedPage, position: int) -> str:
    """The line above, or the head of its column."""
    above = page.body.blocks[position - 1].text if position else ""
    if (cell := page.body.blocks[position].element).tag == "td" and (
        table := cell.closest("table")
    ):
        column = sum(isinstance(each, Element) for each in cell.previous_siblings)
        heads = table.select("tr:first-child:not(:has(td)) > th")
        above = collapse(heads[column].text[:100]) if column < len(heads) else above
    return above if len(above) < 25 and not any(map(str.isdigit, above)) else ""


def _label(page: ParsedPage, before: str) -> list[str]:
    """What the words before a date call it, if anything."""
    label = [key for key in _LABELS if before and page.phrases.search(key, before)][:1]
    is_step = bool(label and page.phrases.search("paper_step", before))
    return ["other_date"] if is_step and page.once(_is_paper) else label


def _is_paper(page: ParsedPage) -> bool:
    """Whether it lists the steps of a review, of which only the last is its publication."""
    lines = page.layout.short_blocks(page.layout.opening + page.layout.ending, _LONGEST_LINE)
    text = " ".join(block.text for block in lines)
    steps = (page.phrases.split(key, text)[1:] for key in ("paper_step", "paper_accepted"))
    return sum(map(len, steps)) > 1 and page.page_type != "forum"


def _is_in_masthead(page: ParsedPage, element: Element, position: int) -> bool:
    """Whether a date stands above the piece and apart from it, as today's does."""
    if position >= page.layout.top or element.closest("article, main") is not None:
        return False
    top, masthead = page.body.blocks[page.layout.top].element, element.closest(_MASTHEAD)
    is_apart = masthead is not None and masthead not in top.ancestors
    return is_apart or top.closest("article, main") is not None
