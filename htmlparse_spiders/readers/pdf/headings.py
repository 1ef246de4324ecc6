"""The title, and the headings that only their type shows."""

from collections import Counter
from itertools import pairwise

from htmlparse_spiders.readers.pdf.bookmarks import LABEL, MOST_LINES, weight
from htmlparse_spiders.readers.pdf.lines import CAPTION, SECTION_NUMBER, Style
from htmlparse_spiders.readers.pdf.paragraphs import Block, Paragraph
from htmlparse_spiders.readers.pdf.tables import Table

_LONGEST = 200
_PROSE = 200
_LARGER = 1.12


def find_headings(blocks: list[Block], body: Style, *, is_tagged: bool) -> None:
    """Set the level of each paragraph that is a heading or the title."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    front, body = _front(paragraphs), body._replace(size=_largest_prose(paragraphs, body))
    typed = [each for each in paragraphs if not each.level and _stands_out(each, body)]
    counts = Counter(_look(each) for each in paragraphs if each.level or _stands_out(each, body))
    if title := _title(front, paragraphs, counts, body):
        title.level = 1
        for each in front:
            each.keeps_breaks = len(each.text) < _PROSE and not each.lines[-1].ends_a_sentence
        after_title = blocks[blocks.index(title) + 1 :][:2]
        for table in (each for each in after_title if isinstance(each, Table)):
            table.keeps_breaks = table.page == title.page  # authors, side by side
    named = [each for each in paragraphs if each.level and each is not title]
    for each in named:
        each.level = max(each.level, 2)
    highest = min((each.level for each in named), default=2)
    for each in named:
        each.level -= highest - 2
    if is_tagged and len(named) > 1:
        return
    # What stands under the title, in a type of its own, is a subtitle or a name.
    counts.subtract(_look(each) for each in front[:-1])
    is_cover = len(front) < len(paragraphs) and front[-1].page != paragraphs[len(front)].page
    under_title = {
        each for each in front if is_cover or (each is not front[-1] and counts[_look(each)] <= 0)
    }
    typed = [each for each in typed if not each.level and not (title and each in under_title)]
    levels = {_look(each): each.level for each in reversed(named)}
    following = dict(pairwise(paragraphs))
    margin = min(
        (each.lines[1].left for each in paragraphs if len(each.lines) > 3 and not each.is_code),
        default=0,
    )
    typed = [each for each in typed if not _is_term(each, following.get(each), margin, body)]
    if len(named) > 2:  # bookmarks often stop above the deepest level
        plain = {_look(each) for each in named if not LABEL.match(each.text)}
        typed = [
            each
            for each in typed
            if (_look(each) in plain or weight(each.style, body)[0] or _depth(each) > 1)
            and not (each.text.isupper() and _leads_to_larger(each, following))
        ]
    level = 1
    for look in sorted({*levels, *map(_look, typed)}, reverse=True):
        level = levels.setdefault(look, level + 1)
    # Sections that look alike are told apart by their numbers.
    shallowest: dict[tuple[float, bool, bool], int] = {}
    for each in (*named, *typed):
        if depth := _depth(each):
            shallowest[_look(each)] = min(depth, shallowest.get(_look(each), depth))
    for each in typed:
        each.level = levels[_look(each)] + max(_depth(each) - shallowest.get(_look(each), 0), 0)


def _largest_prose(paragraphs: list[Paragraph], body: Style) -> float:
    """Notes or references in small type may outweigh the text."""
    lines: Counter[float] = Counter()
    for each in paragraphs:
        if len(each.lines) > 1 and each.lines[-1].text[-1] == "." and not each.style.is_bold:
            lines[each.style.size] += len(each.lines)
    return max([body.size, *(size for size, n in lines.items() if n > max(3, lines.total() / 5))])


def _is_term(paragraph: Paragraph, after: Paragraph | None, margin: float, body: Style) -> bool:
    """Whether bold words are only defined by the indented text below them."""
    if after is None or weight(paragraph.style, body)[0] or _depth(paragraph):
        return False
    left, size = paragraph.lines[0].left, body.size
    is_hung = size < after.lines[-1].left - left < 10 * size and not after.lines[0].marker
    is_defined = is_hung and not after.is_code and left > margin - size / 2
    return is_defined or paragraph.text[0].islower() or paragraph.text[0] in "−-[$"


def _leads_to_larger(paragraph: Paragraph, following: dict[Paragraph, Paragraph]) -> bool:
    """As "CHAPTER" and "ONE" do."""
    after = following.get(paragraph, paragraph)
    ahead = (after, following.get(after, after))
    return any(each.level and each.style.size >= paragraph.style.size for each in ahead)


def _front(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Those on the first page that stand before its prose."""
    front: list[Paragraph] = []
    for each in paragraphs:
        is_prose = len(each.text) > _PROSE and each.lines[-1].ends_a_sentence
        if each.page != paragraphs[0].page or (front and (is_prose or _opens_section(each))):
            break
        front.append(each)
    return front


def _opens_section(paragraph: Paragraph) -> bool:
    return paragraph.lines[0].words[0].text in ("1", "1.", "I.") and paragraph.style.is_bold


def _title(
    front: list[Paragraph],
    paragraphs: list[Paragraph],
    counts: Counter[tuple[float, bool, bool]],
    body: Style,
) -> Paragraph | None:
    """The largest words on the first page, unless they only open a section like others."""
    first_page = [each for each in paragraphs[:60] if each.page == paragraphs[0].page]
    worded = [each for each in first_page if sum(map(str.isalpha, each.text[:20])) > 1]
    best = max(worded, key=lambda each: weight(each.style, body), default=None)
    if not best or len(best.text) > 1.5 * _LONGEST or best.is_code or _depth(best) > 1:
        return None
    size, is_bold = weight(best.style, body)
    opens = best in front[:-1]
    if not (size or (is_bold and best is front[0])):
        return None
    is_unique = counts[_look(best)] <= 1
    return best if is_unique or (opens and not _depth(best) and " " in best.text) else None


def _stands_out(paragraph: Paragraph, body: Style) -> bool:
    lines, style = paragraph.lines, paragraph.style
    if len(lines) > MOST_LINES or (style == body and not lines[0].text.isupper()):
        return False
    text = paragraph.text
    if len(text) > _LONGEST or sum(map(str.isalpha, text)) < 2 or lines[-1].has_leaders:
        return False
    if CAPTION.match(text) or (lines[0].marker and not text[0].isalnum()) or text[-1] in ",;":
        return False
    *start, last = lines[-1].cells()
    if start and last.text.isdecimal():  # an entry in a table of contents
        return False
    if style.size >= _LARGER * body.size:
        return not (text.endswith(".") and len(lines) > 1 and not style.is_bold)
    if style.size < 0.85 * body.size or paragraph.is_code or len(lines) > 2:
        return False
    is_bold = all(line.style.is_bold for line in lines) and not body.is_bold
    if is_bold:
        return not (text.endswith(".") and len(text) > 80)
    is_capitals = text.isupper() and sum(map(str.isalpha, text)) > max(5, 0.7 * len(text))
    is_numbered = style.is_italic and _depth(paragraph) > 0
    return (is_capitals or is_numbered) and not text.endswith(".") and len(lines[0].cells()) == 1


def _look(paragraph: Paragraph) -> tuple[float, bool, bool]:
    """The greater one is the higher heading."""
    style = paragraph.lines[-1].style
    return round(style.size * 2) / 2, style.is_bold, not style.is_italic


def _depth(paragraph: Paragraph) -> int:
    number = paragraph.lines[0].words[0].text
    return number.rstrip(".").count(".") + 1 if SECTION_NUMBER.fullmatch(number) else 0
