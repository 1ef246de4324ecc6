"""A Word file as a tree."""

import re
import zlib
from io import BytesIO
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import mammoth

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
_CORE = "docProps/core.xml"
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
            properties = _properties(archive)
        body: str = mammoth.convert_to_html(
            BytesIO(content),
            style_map=_STYLES,
            include_embedded_style_map=False,  # it could ask for any tag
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
    if _CORE not in archive.namelist():
        return Properties()
    core = ElementTree.fromstring(archive.read(_CORE))
    return Properties(*(core.findtext(f"{{*}}{name}", "") for name in _CORE_NAMES))
