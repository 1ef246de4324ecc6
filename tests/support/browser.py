"""A real Chromium, for the pages that we write."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.commands import program

MARKUP = """<img src=x onerror=window.ran=1><script>window.ran=1</script>'"$(false)"""
"""Text that would run, if a page or a shell took it for more than text."""


def headless_chromium():
    """The shell is the same browser, with no window to build for each page."""
    return shutil.which("chromium-headless-shell") or program("chromium")


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=headless_chromium(), args=flags)
        expect.set_options(timeout=30_000)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A reader in Los Angeles. `requested` has the URLs that the page has asked for."""
    permissions = ["clipboard-read", "clipboard-write"]
    page = chromium.new_page(
        locale="en-US", timezone_id="America/Los_Angeles", permissions=permissions
    )
    page.requested, errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []
