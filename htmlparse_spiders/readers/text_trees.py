"""Plain text as a tree."""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.decoding import decoded
from htmlparse_spiders.extraction.page.tree import Tree, detect, escape
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.document import document_tree
from htmlparse_spiders.readers.markdown_trees import markdown_tree
from htmlparse_spiders.readers.sniffing import is_text, other_than_html

_MARKDOWN = re.compile(r"^```|^##+ \S|\]\([^\s()]{1,300}\)", re.MULTILINE)
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*+\S.*+\n?)++", re.MULTILINE)
_RULE = re.compile(r"([=*#~^-])\1{2,}")
_BULLET = re.compile(r"^[-*•] +", re.MULTILINE)
_LAID_OUT = re.compile(r"[^\s.:?!] {3,}\S|[{};]$|[-=_+|]{4}", re.MULTILINE)
_LINK = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;:!?')\]])")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a terminal's, as in a log
_LONGEST_TITLE = 100
_NARROWEST_WRAP, _WIDEST_WRAP = 50, 130


def text_tree(text: str) -> Tree:
    if text.startswith("# ") and _MARKDOWN.search(text):
        return markdown_tree(text)
    return document_tree("text", "".join(_blocks(text)).replace("</ul><ul>", ""))


def text_of(page: Page) -> str:
    content, encoding = page.html or "", page.encoding
    if isinstance(content, bytes):
        if not ("16" in (encoding or "") or is_text(content)):
            raise PageError(
                Code.NOT_HTML, f"The file is not text: it is {other_than_html(content)}."
            )
        encoding = encoding or detect(content).encoding
    return re.sub(r"\r\n?|\f", "\n", _COLOUR.sub("", decoded(content, encoding)))


def _blocks(text: str) -> Iterator[str]:
    paragraphs = [dedent(found.expandtabs()).rstrip() for found in _PARAGRAPH.findall(text)]
    underlines: list[str] = []
    for number, paragraph in enumerate(paragraphs):
        lines = [line.rstrip() for line in paragraph.split("\n")]
        if len(lines) > 2 and lines[0] == lines[2] and _RULE.fullmatch(lines[0]):
            del lines[0]
        if len(lines) > 1 and _is_underlined(lines[0].strip(), lines[1].strip()):
            mark = lines[1].strip()[0]
            underlines += [mark] if number and mark not in underlines else []
            level = min(underlines.index(mark) + 2, 6) if number else 1
            yield f"<h{level}>{escape(lines[0])}</h{level}>"
            lines = dedent("\n".join(lines[2:])).splitlines()
        elif not number and len(paragraphs) > 1 and _is_title(lines):
            yield f"<h1>{escape(lines.pop())}</h1>"
        if lines:
            yield _block(lines)


def _is_underlined(line: str, below: str) -> bool:
    is_rule = _RULE.fullmatch(below) and len(below) > len(line) / 2
    return bool(is_rule) and any(map(str.isalpha, line)) and not _LAID_OUT.search(line)


def _is_title(lines: list[str]) -> bool:
    line = lines[0]
    is_label = len(lines) == 1 and len(line) <= _LONGEST_TITLE and not _LAID_OUT.search(line)
    return is_label and line[0].isalnum() and line[-1] not in ".,:;" and "://" not in line


def _block(lines: list[str]) -> str:
    text = "\n".join(lines)
    if _RULE.fullmatch(text):
        return "<hr>"
    if _BULLET.match(text) and not _LAID_OUT.search(text):
        items = (" ".join(item.split()) for item in _BULLET.split(text)[1:])
        return f"<ul>{''.join(f'<li>{_linked(item)}</li>' for item in items)}</ul>"
    indents = {len(line) - len(line.lstrip()) for line in lines[1:]}
    if len(indents) > 1 or len(_LAID_OUT.findall(text)) > (len(lines) > 2):
        return f"<pre>{escape(text)}</pre>"
    # A line that had room for the next word was ended on purpose.
    width = max(*map(len, lines), _NARROWEST_WRAP)
    parts = [_linked(lines[0])]
    for above, line in pairwise(lines):
        is_wrapped = len(above) + len(line.split()[0]) >= 0.8 * width and width < _WIDEST_WRAP
        parts += (" " if is_wrapped else "<br>", _linked(line))
    return f"<p>{''.join(parts)}</p>"


def _linked(text: str) -> str:
    parts = list(map(escape, _LINK.split(text)))
    parts[1::2] = (f'<a href="{url}">{url}</a>' for url in parts[1::2])
    return "".join(parts)
