"""The other readers. Each takes a file's path, and gives Markdown or plain text."""

from pathlib import Path


def pypdfium2(path: Path) -> str:
    from pypdfium2 import PdfDocument

    with PdfDocument(path.read_bytes()) as file:
        text = "\n".join(page.get_textpage().get_text_range() for page in file)
    return text.replace("\r\n", "\n").replace("\ufffe", "")  # its mark for a line-end hyphen


def liteparse(path: Path) -> str:
    from liteparse import LiteParse

    reader = LiteParse(ocr_enabled=False, output_format="markdown", quiet=True, max_pages=10_000)
    return reader.parse(path).text


def markitdown(path: Path) -> str:
    from markitdown import MarkItDown

    return MarkItDown().convert(path).text_content


PEERS = {"pypdfium2": pypdfium2, "liteparse": liteparse, "MarkItDown": markitdown}
