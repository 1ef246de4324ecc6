"""Pages saved on disk."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from htmlparse_spiders.errors import Code, Problem, RunError, cause_of
from htmlparse_spiders.formats.loading import MAX_PAGE_BYTES, TOO_LARGE
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.table import is_readable_file


def saved_pages(name: str) -> Iterator[Page]:
    """The file, or the pages in the folder and its subfolders."""
    paths = files_under(name, is_readable_file) if Path(name).is_dir() else [name]
    return (Page(path=path) for path in paths)


def files_under(name: str, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    for folder, subfolders, files in os.walk(name, onerror=_unreadable):
        subfolders.sort()
        for file in sorted(files):
            # "._page.html" holds macOS's attributes for a page, not a page.
            if is_wanted(file) and not file.startswith("._"):
                yield str(Path(folder, file))


def read_saved(page: Page) -> None:
    """Set the page's markup, or its error."""
    assert page.path
    path = Path(page.path)
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            html = file.read(MAX_PAGE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        page.error = Problem(
            Code.EXTRACTION_FAILED, f"The file could not be read: {cause_of(error)}."
        )
        return
    if len(html) > MAX_PAGE_BYTES:
        page.error = TOO_LARGE
    else:
        page.html = html


def _unreadable(error: OSError) -> None:
    raise RunError(f"cannot read {error.filename}: {error.strerror}")
