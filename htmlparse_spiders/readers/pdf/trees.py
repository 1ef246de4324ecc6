"""A PDF as a tree."""

import re
from collections import Counter
from threading import Lock

from pypdfium2 import PdfDocument, PdfiumError, raw

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.readers.document import Properties, document_tree, unreadable
from htmlparse_spiders.readers.pdf.bookmarks import Bookmark, mark, mark_bookmarked
from htmlparse_spiders.readers.pdf.damage import is_cut_short, is_damaged
from htmlparse_spiders.readers.pdf.headings import find_headings
from htmlparse_spiders.readers.pdf.hyphens import Hyphens
from htmlparse_spiders.readers.pdf.letters import Letters
from htmlparse_spiders.readers.pdf.lines import Sheet, Style
from htmlparse_spiders.readers.pdf.margins import drop_line_numbers, drop_margins
from htmlparse_spiders.readers.pdf.marks import tagged_headings
from htmlparse_spiders.readers.pdf.order import in_reading_order
from htmlparse_spiders.readers.pdf.paragraphs import blocks_of
from htmlparse_spiders.readers.pdf.sheets import read_sheet
from htmlparse_spiders.readers.pdf.writing import Writer

MAX_PAGES = 6000

_SCANNED = 0.8
_MOST_NAMED = 10
_ONE_AT_A_TIME = Lock()  # PDFium cannot be used from two threads
_DATE = re.compile(r"(?:D:)?(\d{8})(?:(\d{4}(?:\d\d)?)(?:([+-]\d\d)'?(\d\d)?)?)?")
_CAUSES = {
    raw.FPDF_ERR_PASSWORD: "needs a password",
    raw.FPDF_ERR_SECURITY: "is encrypted for certain readers only",
}


def pdf_tree(content: bytes) -> Tree:
    if b"%PDF-" not in content[:1024]:
        raise PageError(Code.NOT_HTML, "The file is called a PDF, and is none.")
    if is_cut_short(content):
        raise unreadable("PDF", "is cut short")
    try:
        with _ONE_AT_A_TIME, PdfDocument(content) as file:
            _check(file, content)
            is_tagged = file.is_tagged()
            letters = Letters(_value(file, "Producer"))
            sheets = [_sheet(file, number, letters, is_tagged) for number in range(len(file))]
            bookmarks, properties = _bookmarks(file), _properties(file)
    except PdfiumError as error:
        cause = b"/Encrypt" in content and _CAUSES.get(
            error.err_code
        )  # it may be an earlier file's
        raise unreadable("PDF", cause or "is damaged") from None
    if letters.are_unknown:
        raise unreadable("PDF", "has fonts that do not say which letters they draw")
    body = _body_style(sheets)
    drop_margins(sheets, body.size)
    # A scan may have a stamp on each page, or a library's cover.
    pictures = [at for at, sheet in enumerate(sheets, 1) if sheet.has_picture and not sheet.lines]
    if len(pictures) > _SCANNED * len(sheets):
        sheets = []
    elif pictures:
        properties = properties._replace(unread=_without_text(pictures))
    for sheet in sheets:
        drop_line_numbers(sheet)
        sheet.lines = in_reading_order(sheet.lines)
    mark_bookmarked(sheets, bookmarks if sheets else [], body)
    if blocks := blocks_of(sheets, body):
        find_headings(blocks, body, is_tagged=is_tagged)
    writer = Writer(Hyphens([line for sheet in sheets for line in sheet.lines]))
    return document_tree("PDF", "".join(writer.markup(blocks)), properties)


def _without_text(pages: list[int]) -> str:
    """
    >>> _without_text([2, 5])
    '2 pages (2, 5) have only pictures, such as scans, which are not read'
    """
    if len(pages) == 1:
        return f"page {pages[0]} has only a picture, such as a scan, which is not read"
    named = ", ".join(map(str, pages[:_MOST_NAMED])) + ", …" * (len(pages) > _MOST_NAMED)
    return f"{len(pages)} pages ({named}) have only pictures, such as scans, which are not read"


def _check(file: PdfDocument, content: bytes) -> None:
    if len(file) > MAX_PAGES:
        raise PageError(Code.TOO_LARGE, f"The PDF has over {MAX_PAGES:,} pages.")
    if is_damaged(content, is_encrypted=raw.FPDF_GetSecurityHandlerRevision(file.raw) >= 0):
        raise unreadable("PDF", "is damaged")


def _sheet(file: PdfDocument, number: int, letters: Letters, is_tagged: bool) -> Sheet:
    page = file[number]
    sheet = read_sheet(page, number, letters)
    is_blank = not (sheet.lines or sheet.has_picture)
    if is_blank and len(file) > 1 and not raw.FPDF_DocumentHasValidCrossReferenceTable(file.raw):
        raise unreadable("PDF", "is damaged")  # bytes are missing, and this page's with them
    for level, marks in tagged_headings(page) if is_tagged else ():
        lines = [line for line in sheet.lines if line.mark in marks]
        if len(lines) < 6:  # authors also give whole paragraphs a heading's style
            mark(lines, level)
    page.close()
    return sheet


def _bookmarks(file: PdfDocument) -> list[Bookmark]:
    found = []
    for bookmark in file.get_toc():
        target = bookmark.get_dest()
        if target and (page := target.get_index()) is not None and page < len(file):
            found.append(Bookmark(bookmark.level + 2, bookmark.get_title(), page))
    return found


def _properties(file: PdfDocument) -> Properties:
    title, author, created, modified, subject = (
        _value(file, key) for key in ("Title", "Author", "CreationDate", "ModDate", "Subject")
    )
    return Properties(title, author, _date(created), _date(modified), subject)


def _value(file: PdfDocument, key: str) -> str:
    try:
        return str(file.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _date(written: str) -> str:
    day, time, hours, minutes = found.groups("") if (found := _DATE.match(written)) else [""] * 4
    return f"{day}T{time}{hours}{minutes}" if time else day


def _body_style(sheets: list[Sheet]) -> Style:
    """That of most of the prose. A manual can have more code than that."""
    lengths: Counter[Style] = Counter()
    for sheet in sheets:
        for line in sheet.lines:
            lengths[line.style] += len(line.text) * (1 if line.style.is_mono else 10)
    return max(lengths, key=lengths.__getitem__, default=Style(10))
