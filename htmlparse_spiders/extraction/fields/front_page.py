"""A document's title, author and date: what it shows under its title, or else its metadata."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.fields.authors.names import is_like_full_name, is_person, names_in
from htmlparse_spiders.extraction.fields.dates.parsing import clean_date, dates_in
from htmlparse_spiders.extraction.fields.dates.updated import UPDATED_AT
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.page.tree import Element, Node, collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_LINES = 12
_WORDS_BESIDE_A_DATE = 5
_MARKS = dict.fromkeys(map(ord, "*∗†‡§¶"))
_PROSE = 5000
_AFFILIATION = re.compile(r"@|Univ|Institut|Labor|Department|College|School|Research")
_INITIALS = re.compile(r"(?:[A-Z]\.[ -]?){1,3}[A-Z][a-z]+(?:,| and | & |$)")
_ACCOUNT = re.compile(
    r"\b(?:admin\w*|user|owner|customer|client|author|unknown|utilisateur|usuario|benutzer|office"
    r"|windows|microsoft|adobe|pc|writer)\b|doc[xt]",
    re.IGNORECASE,
)


def title(page: ParsedPage) -> Iterator[str]:
    if page.document.file_kind:
        yield page.document.title


def author(page: ParsedPage) -> Iterator[str]:
    if not page.document.file_kind:
        return
    declared = next(page.document.meta_values("author"), "")
    is_written = page.document.file_kind == "Markdown"  # no program fills that in
    if is_written:
        yield declared
    lines = page.once(_front_lines)
    is_account = _ACCOUNT.search(declared)
    if (own := set(words(declared))) and not is_account and own <= set(words(" ".join(lines))):
        yield declared
    yield "\n".join(_bylines(page, lines))
    names = names_in(page, declared)
    if names and " " in names[0] and not names[0].islower() and not is_account:
        yield declared


def _bylines(page: ParsedPage, lines: list[str]) -> Iterator[str]:
    phrases, prose = page.phrases, page.body.text[:_PROSE]
    is_first = True
    for number, line in enumerate(lines):
        by = phrases.search("by", line[:20])
        if by and " " not in line[: by.start()].strip() and not phrases.search("other_role", line):
            line = line[by.start() :]  # as after "Prepared"
        names = [] if line.endswith((".", ":")) else names_in(page, line)
        if not (names and is_like_full_name(phrases, names[0])):
            continue
        # A subtitle has capitals too, but the text has its words in lower case.
        is_unusual = len(prose) == _PROSE and not any(f" {w} " in prose for w in words(names[0]))
        may_be_name = is_first and number < 3 and not phrases.search("organisation", names[0])
        is_name = (
            _INITIALS.match(line)
            or any(is_person(phrases, name) for name in names)
            or (may_be_name and is_unusual and _is_signed(lines[number : number + 4]))
        )
        if phrases.starts("by", line) or (is_name and line.startswith(names[0])):
            is_first = False
            yield line


def _is_signed(lines: list[str]) -> bool:
    """Whether a name stands with an address or an institute, as a paper's authors do."""
    return any(_AFFILIATION.search(line) for line in lines)


def published(page: ParsedPage) -> Iterator[str]:
    if not page.document.file_kind:
        return
    declared = next(page.document.meta_values("dcterms.created"), "")
    if page.document.file_kind == "Markdown":
        yield declared
    for line in page.once(_front_lines):
        for date in dates_in(page, line) if not page.phrases.search("updated", line) else ():
            is_label = len(words(line[: date.start] + line[date.end :])) <= _WORDS_BESIDE_A_DATE
            if is_label and not page.phrases.search("other_date", line):
                yield line[date.start : date.end]
    # A file can be made long after its text was last changed.
    if (clean_date(page, declared) or "") <= (UPDATED_AT.of(page) or "9"):
        yield declared


def _front_lines(page: ParsedPage) -> list[str]:
    """Those between the title and the first prose, on the title's page."""
    lines: list[str] = []
    top = page.layout.top
    for block in page.body.blocks[top + 1 : top + 1 + _LINES] if page.layout.headline else ():
        element = block.element
        is_prose = block.text.endswith(".") and sum(map(str.islower, block.text.split())) > 10
        if is_prose or (element.attr("id") or "page=1") != "page=1":
            break
        if element.tag == "p" or (element.tag in ("td", "th") and element.find("br") is not None):
            lines += map(collapse, _text_of(element).split("\n"))
    return lines


def _text_of(node: Node) -> str:
    """With its line breaks, and without the marks that lead from authors to their institutes."""
    if not isinstance(node, Element):
        return node.text.replace("\n", " ").translate(_MARKS)
    return {"br": "\n", "sup": " ,"}.get(node.tag) or "".join(map(_text_of, node.children))
