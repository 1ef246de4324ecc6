"""Ending our own browser's processes when asking does not work."""

import asyncio
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_CHECKS = 0.25


def _our_processes(mark: str) -> list[psutil.Process]:
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if mark in " ".join(process.cmdline()):
                found.append(process)
    return found


def kill_browser() -> None:
    for process in _our_processes("--remote-debugging-pipe"):
        with suppress(psutil.Error):
            process.kill()


def _kill_large_pages(max_bytes: int) -> None:
    for process in _our_processes("--type=renderer"):
        with suppress(psutil.Error):
            if process.memory_info().rss > max_bytes:
                process.kill()


async def limit_page_memory(max_bytes: int) -> None:
    """Chromium limits only a page's script heap; its DOM and buffers can fill the machine."""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
        await asyncio.to_thread(_kill_large_pages, max_bytes)
