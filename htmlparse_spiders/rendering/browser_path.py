"""Finding a Chromium, without starting it."""

import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.support.extras import require_extra

# A headless shell has no window to build for each page, and so takes half the time.
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_NAMES = (*_SHELLS, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find_browser(named: str | None) -> str:
    """The one in the setting, else one on PATH, else Playwright's own."""
    require_extra("render", "scrapy_playwright")
    if named:
        if path := shutil.which(named):
            return path
        raise RunError(f"HTMLPARSE_BROWSER names {named}, which is not a program")
    if path := next(filter(None, map(shutil.which, _NAMES)), None):
        return path
    # In a thread, because Playwright's blocking interface refuses to run beside an event loop.
    with ThreadPoolExecutor(1) as thread:
        whole = Path(thread.submit(_playwrights_own).result())
    if found := next(filter(Path.is_file, (*_shells_beside(whole), whole)), None):
        return str(found)
    raise RunError("rendering needs Chromium; install it with: playwright install chromium")


def _shells_beside(whole: Path) -> Iterator[Path]:
    """Playwright installs chromium_headless_shell-N beside chromium-N, but names only that."""
    for folder in whole.parents:
        if re.fullmatch(r"chromium-\d+", folder.name):
            shells = folder.with_name(folder.name.replace("-", "_headless_shell-"))
            yield from shells.glob("*/*headless[-_]shell")


def _playwrights_own() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        playwright.request.new_context().dispose()  # stopping it unused logs an error
        return playwright.chromium.executable_path
