"""Finding a Chromium, without starting it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extras import require_extra

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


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
        path = thread.submit(_playwrights_own).result()
    if not Path(path).exists():
        raise RunError("rendering needs Chromium; install it with: playwright install chromium")
    return path


def _playwrights_own() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        playwright.request.new_context().dispose()  # stopping it unused logs an error
        return playwright.chromium.executable_path
