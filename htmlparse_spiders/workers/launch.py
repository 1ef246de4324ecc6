"""Starting a worker. This module loads quickly, so that one can start before Scrapy is imported."""

import fcntl
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen
from typing import Any

Process = Popen[bytes]

_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
SAMPLE: dict[str, Any] = {
    "url": "https://example.com/ready",
    # Without a language, so short a page would load the phrases of them all.
    "html": "<html lang=en><h1>Ready</h1><p>This first page loads the code and the model.",
}
_started_early: list[Process] = []


def start_worker(formats: Iterable[str] = ()) -> Process:
    """Before its first page, it loads whatever those formats need."""
    if _started_early and _started_early[-1].poll() is None:
        return _started_early.pop()
    process = Popen(
        [sys.executable, "-P", "-m", __package__, *formats],
        stdin=PIPE,
        stdout=PIPE,
        env=child_environment(),
        process_group=0,  # out of reach of the terminal's Ctrl-C
    )
    assert process.stdin and process.stdout
    if sys.platform == "linux":
        # Whole messages then fit, and neither side waits for the other to take each part.
        with suppress(OSError):  # a user's pipes share a quota
            fcntl.fcntl(process.stdin, fcntl.F_SETPIPE_SZ, 1024 * 1024)
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 256 * 1024)
    return process


@contextmanager
def early_worker(formats: Iterable[str]) -> Iterator[None]:
    """Start the first worker now. It takes about as long to get ready as Scrapy does."""
    _started_early.append(start_worker(formats))
    try:
        yield
    finally:
        while _started_early:
            end_worker(_started_early.pop())


def end_worker(process: Process) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


def child_environment() -> dict[str, str]:
    """With the same import path, so that a project's own loaders are found."""
    path = os.pathsep.join(str(entry) or "." for entry in sys.path)
    return os.environ | _ONE_THREAD | {"PYTHONPATH": path}
