"""WARC files as inputs."""

import zipfile
from collections.abc import Iterator
from typing import IO

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import content_of
from htmlparse_spiders.readers.table import is_readable, read_media_type
from htmlparse_spiders.support.extras import require_extra


def is_archive(name: str) -> bool:
    return _plain_name(name).endswith((".warc", ".wacz", ".arc"))


def refuse_arc(name: str, head: bytes) -> None:
    if head.startswith(b"filedesc:") or _plain_name(name).endswith(".arc"):
        raise RunError(f"{name} is an ARC file, which is not read; convert it to WARC first")


def _plain_name(name: str) -> str:
    return name.lower().removesuffix(".open").removesuffix(".gz").removesuffix(".zst")


def is_archived_document(page: Page) -> bool:
    if not (page.fetch and page.origin and page.origin["via"] == "warc"):
        return False
    kind = read_media_type(page.fetch.headers.get("content-type", ""))
    return page.html is not None and not is_readable(kind, content_of(page), html_only=True)


def archive_pages(file: IO[bytes], name: str, levels: int = 2) -> Iterator[Page]:
    """A WACZ, which browsertrix writes, is a ZIP file of WARCs, or of such ZIP files."""
    require_extra("warc", "fastwarc")
    from htmlparse_spiders.archives.answers import warc_pages

    if not (levels and name.lower().endswith(".wacz")):
        yield from warc_pages(file, name)
        return
    with zipfile.ZipFile(file) as collection:
        for member in filter(is_archive, collection.namelist()):
            with collection.open(member) as archive:
                yield from archive_pages(archive, f"{name}/{member}", levels - 1)
