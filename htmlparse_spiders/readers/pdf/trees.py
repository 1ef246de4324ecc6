"""A PDF as a tree."""

import pypdfium2 as pdfium

from htmlparse_spiders.extraction.page.tree import Tree, escape
from htmlparse_spiders.readers.document import Properties, document_tree, unreadable
from htmlparse_spiders.readers.pdf.damage import is_cut_short


def pdf_tree(content: bytes) -> Tree:
    if is_cut_short(content):
        raise unreadable("PDF", "is cut short")
    try:
        with pdfium.PdfDocument(content) as file:
            texts = [page.get_textpage().get_text_range() for page in file]
            title = file.get_metadata_value("Title")
    except pdfium.PdfiumError:
        raise unreadable("PDF", "is damaged") from None
    body = "".join(f'<p id="page={n}">{escape(text)}</p>' for n, text in enumerate(texts, 1))
    return document_tree("PDF", body, Properties(title))
