"""Pages saved on disk."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from htmlparse_spiders.errors import Code, Problem, RunError, cause_of
from htmlparse_spiders.fetching.size_limit import too_large
from htmlparse_spiders.formats.loading import MAX_PAGE_BYTES, TOO_LARGE
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.table import HTML, is_large_kind, is_readable_file

TEXT_ENDINGS = (".txt", ".md", ".markdown")
_ABOUT_A_FOLDER = re.compile(r"(?:readme|licen[cs]e|copying)\b", re.IGNORECASE)
_OUR_MARKDOWN = re.compile(r"(?:^|/)markdown/[a-z0-9-]+-[0-9a-f]{12}\.md$")


def saved_pages(name: str, html_only: bool = False) -> Iterator[Page]:
    """The file, or the pages and documents in the folder and its subfolders."""
    if not Path(name).is_dir():
        yield Page(path=name)
        return
    notes, has_texts = [], False
    for path in files_under(name, is_readable_file):
        if html_only and not is_readable_file(path, HTML.endings):
            yield Page(path=path, passed_over="not_html")
        elif not is_readable_file(path, TEXT_ENDINGS):
            yield Page(path=path)
        elif _is_for_programs(Path(path), name):
            yield Page(path=path, passed_over="not_a_page")
        elif _ABOUT_A_FOLDER.match(Path(path).name):
            notes.append(path)
        else:
            has_texts = True
            yield Page(path=path)
    # Among other texts a README is one of them. Beside pages, it only describes the folder.
    yield from (Page(path=path, passed_over=None if has_texts else "not_a_page") for path in notes)


def _is_for_programs(path: Path, folder: str) -> bool:
    """A robots.txt, a list of URLs, or what an earlier run wrote."""
    if path.name == "robots.txt" or _OUR_MARKDOWN.search(path.relative_to(folder).as_posix()):
        return True
    with suppress(OSError), path.open("rb") as file:  # its record will tell of an error
        lines = file.read(4096).removeprefix(b"\xef\xbb\xbf").splitlines()
        urls = sum(
            line.startswith((b"http://", b"https://")) and b" " not in line for line in lines
        )
        return urls > 0.8 * sum(1 for line in lines if line.strip() and line[:1] != b"#")
    return False


def files_under(name: str, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    for folder, subfolders, files in os.walk(name, onerror=_unreadable):
        subfolders.sort()
        for file in sorted(files):
            # "._page.html" holds macOS's attributes for a page, and "~$a.docx" is Word's lock.
            if is_wanted(file) and not file.startswith(("._", "~$")):
                yield str(Path(folder, file))


def read_saved(page: Page, max_size: int = 0) -> None:
    """Set the page's markup, or its error. `max_size` can raise the limit for a large file."""
    assert page.path
    path = Path(page.path)
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            html = file.read(MAX_PAGE_BYTES + 1)
            limit = max(MAX_PAGE_BYTES, max_size if is_large_kind("", html) else 0)
            html += file.read(limit - MAX_PAGE_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        page.error = Problem(
            Code.EXTRACTION_FAILED, f"The file could not be read: {cause_of(error)}."
        )
        return
    if len(html) > limit:
        page.error = too_large(limit).problem if is_large_kind("", html) else TOO_LARGE
    else:
        page.html = html


def _unreadable(error: OSError) -> None:
    raise RunError(f"cannot read {error.filename}: {error.strerror}")
