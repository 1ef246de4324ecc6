"""Ending our own browser's processes when asking does not work."""

import asyncio
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_CHECKS = 0.25


def kill_browser() -> None:
    _kill("--remote-debugging-pipe")


def _kill(mark: str, least_bytes: int = 0) -> None:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if mark in " ".join(process.cmdline()) and process.memory_info().rss >= least_bytes:
                process.kill()


async def limit_page_memory(max_bytes: int) -> None:
    """Chromium limits only a page's script heap; its DOM and buffers can fill the machine."""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
        await asyncio.to_thread(_kill, "--type=renderer", max_bytes)
