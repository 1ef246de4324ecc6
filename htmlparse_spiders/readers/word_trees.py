"""A Word file as a tree."""

import re
import zlib
from io import BytesIO
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import mammoth
from mammoth.documents import Paragraph, Run

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.tree import Tree, parse_fragment
from htmlparse_spiders.readers.document import (
    Properties,
    document_tree,
    unreadable,
    with_title_heading,
)

MAX_UNPACKED_BYTES = 50 * 1024 * 1024
"""Of all but its pictures and attachments, which are never unpacked."""

_KIND = "Word file"
_VALUE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}val"
_DEEPEST_STYLE, _LONGEST_TITLE, _TITLE_POINTS = 10, 200, 14
_CORE_NAMES = Properties("title", "creator", "created", "modified", "description", "language")
_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1.title:fresh",
        *(
            f"p[style-name='{name}'] => pre:separator('\\n')"
            for name in ("Code", "Source Code", "HTML Preformatted", "Preformatted Text")
        ),
        *(
            f"p[style-name='{name}'] => blockquote > p:fresh"
            for name in ("Quote", "Intense Quote", "Quotations", "Block Text")
        ),
        *(f"r[style-name='{name}'] => code" for name in ("HTML Code", "Source Text")),
    ]
)
_TITLE = re.compile(r'<h1 class="title">(.*?)</h1>', re.DOTALL)
_WAY_BACK = re.compile(r' <a href="#(?:foot|end)note-ref-\d+">↑</a>')
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ExpatError, SyntaxError, KeyError, ValueError)


def word_tree(content: bytes) -> Tree:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise unreadable(_KIND, "needs a password")
        raise PageError(
            Code.NOT_HTML, "The file is in Word's older .doc format, which is not read."
        )
    try:
        with ZipFile(BytesIO(content)) as archive:
            _check(archive)
            properties, levels = _properties(archive), _heading_levels(archive)
        body: str = mammoth.convert_to_html(
            BytesIO(content),
            style_map=_STYLES,
            include_embedded_style_map=False,  # it could ask for any tag
            transform_document=lambda document: _with_headings(document, levels),
            convert_image=lambda image: [],
        ).value
    except _DAMAGE as error:
        raise unreadable(_KIND, f"is cut short or damaged ({str(error)[:100]})") from None
    body, title = _WAY_BACK.sub("", body), ""
    if styled := _TITLE.search(body):
        title = parse_fragment(styled[1]).text
        rest = _TITLE.sub(r"<p>\1</p>", body[styled.end() :])
        body = f"{body[: styled.start()]}<h1>{styled[1]}</h1>{rest}"
    return document_tree("Word", with_title_heading(body, title), properties)


def _check(archive: ZipFile) -> None:
    """The zipfile module unpacks no more of a member than it declares."""
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise unreadable(_KIND, "needs a password")
    read = (
        each for each in members if not re.search("/(?:media|embeddings|fonts)/", each.filename)
    )
    if sum(member.file_size for member in read) > MAX_UNPACKED_BYTES:
        raise PageError(Code.TOO_LARGE, "The Word file's text unpacks to over 50 MiB.")


def _properties(archive: ZipFile) -> Properties:
    core = _part(archive, "docProps/core.xml")
    return Properties(*(core.findtext(f"{{*}}{name}", "") for name in _CORE_NAMES))


def _heading_levels(archive: ZipFile) -> dict[str, int]:
    """By id, the styles that are a heading's or are based on one."""
    own: dict[str, int] = {}
    bases: dict[str, str] = {}
    for style in _part(archive, "word/styles.xml").findall("{*}style"):
        name = style.get(_VALUE.replace("}val", "}styleId"), "")
        for level in style.findall("{*}pPr/{*}outlineLvl"):
            own[name] = int(level.get(_VALUE, 9)) + 1
        for base in style.findall("{*}basedOn"):
            bases[name] = base.get(_VALUE, "")
    for _ in range(_DEEPEST_STYLE):
        own = {name: own[base] for name, base in bases.items() if base in own} | own
    return {name: level for name, level in own.items() if level <= 6}


def _with_headings(document: Any, levels: dict[str, int]) -> Any:
    """Many authors use styles of their own, or only make the first line large or bold."""
    paragraphs = [each for each in document.children if isinstance(each, Paragraph)]
    for each in paragraphs:
        if each.style_id in levels and each.style_name not in ("Title", "Subtitle"):
            each.style_id, each.style_name = None, f"Heading {levels[each.style_id]}"
    first = next((each for each in paragraphs if _text(each).strip()), None)
    is_titled = any(each.style_name == "Title" for each in paragraphs)
    if (
        first
        and not is_titled
        and not re.fullmatch(r"(?i)heading \d", style := first.style_name or "")
    ):
        runs = [run for run in first.children if isinstance(run, Run) and _text(run).strip()]
        is_large = all(run.is_bold or (run.font_size or 0) >= _TITLE_POINTS for run in runs)
        stands_out = is_large or re.search("(?i)tit[elr]|head", style)
        text = _text(first).strip()
        if runs and stands_out and len(text) < _LONGEST_TITLE and text[-1] not in ".,:":
            first.style_id, first.style_name = None, "Title"
    return document


def _text(element: Any) -> str:
    return getattr(element, "value", "") or "".join(map(_text, getattr(element, "children", ())))


def _part(archive: ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(name) if name in archive.namelist() else "<none/>")
