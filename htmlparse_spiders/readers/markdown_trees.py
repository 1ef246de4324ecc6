"""Markdown as a tree. Raw HTML in it stays text."""

import re

from markdown_it import MarkdownIt

from htmlparse_spiders.extraction.page.tree import Tree, parse_fragment
from htmlparse_spiders.readers.document import Properties, document_tree, with_title_heading

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *\n(?=(?:#.*\n)*[\w-]+ *[:=])((?:.*\n){1,500}?)\1 *$", re.M
)
_ENTRY = re.compile(r"^(\w+) *[:=] *(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_KEYS = Properties(
    title="title",
    author="author authors",
    created="date published published_at",
    modified="updated updated_at lastmod modified",
    description="description summary",
    language="lang language",
)
_PARSER = MarkdownIt("js-default")


def markdown_tree(text: str) -> Tree:
    entries: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        entries = {key.lower(): _value(key, value) for key, value in _ENTRY.findall(front[2])}
    values = (next(filter(None, map(entries.get, keys.split())), "") for keys in _KEYS)
    properties = Properties(*values)
    body = _PARSER.render(text)
    opening = parse_fragment(body.partition("</h1>")[0]).text if body.startswith("<h1>") else ""
    return document_tree(
        "Markdown", with_title_heading(body, properties.title or opening), properties
    )


def _value(key: str, written: str) -> str:
    """A scalar or a list of them, as YAML and TOML write those."""
    written = written.strip().removeprefix(">-").lstrip(">|")
    if key.lower().startswith("author"):
        names = re.split(r"(?:^|\n)\s*- |,", written.strip("[]"))
        return ", ".join(filter(None, (name.strip(" \"'") for name in names)))
    text = " ".join(written.split())
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        return text[1:-1].replace('\\"', '"').replace("''", "'")
    return "" if text in ("null", "~") else text
