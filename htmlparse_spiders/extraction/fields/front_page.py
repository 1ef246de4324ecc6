"""A document's title, author and date: what it shows under its title, or else its metadata."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.fields.authors.names import is_like_full_name, is_person, names_in
from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_LINES = 10
_LONGEST_LINE = 300
_WORDS_BESIDE_A_DATE = 5
# The marks that lead from a paper's authors to their institutes.
_MARKS = re.compile(r"(?<=[^\W\d])(?: ?[\d*∗†‡§¶]{1,2}(?:,\d)*)+(?=[, ]|$)")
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
    phrases, declared = page.phrases, next(page.document.meta_values("author"), "")
    is_written = page.document.file_kind == "Markdown"  # no program fills that in
    if is_written:
        yield declared
    lines = [_MARKS.sub("", line) for line in page.once(_front_lines)]
    own = set(words(declared))
    if own and not _ACCOUNT.search(declared) and own <= set(words(" ".join(lines))):
        yield declared
    shown: list[str] = []
    for line in lines:
        names = [] if line.endswith((".", ":")) else names_in(page, line)
        is_signed = names and phrases.starts("by", line) and is_like_full_name(phrases, names[0])
        is_bare = (
            names
            and line.startswith(names[0])
            and (_INITIALS.match(line) or any(is_person(phrases, n) for n in names))
        )
        if is_signed or is_bare:
            shown.append(line)
    yield "\n".join(shown)
    names = names_in(page, declared)
    if names and " " in names[0] and not names[0].islower() and not _ACCOUNT.search(declared):
        yield declared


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
    yield declared


def _front_lines(page: ParsedPage) -> list[str]:
    """Those between the title and the first prose, on the title's page."""
    lines: list[str] = []
    top = page.layout.top
    for block in page.body.blocks[top + 1 : top + 1 + _LINES] if page.layout.headline else ():
        element = block.element
        if len(block.text) > _LONGEST_LINE or (element.attr("id") or "page=1") != "page=1":
            break
        lines += _lines_of(element) if element.tag == "p" else []
    return lines


def _lines_of(element: Element) -> list[str]:
    parts = (
        "\n" if isinstance(each, Element) and each.tag == "br" else collapse(each.text) + " "
        for each in element.children
    )
    return [line.strip() for line in "".join(parts).split("\n")]
