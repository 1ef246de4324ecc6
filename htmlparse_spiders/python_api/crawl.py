"""`crawl()` and `acrawl()`: the command in a process of its own, and its records as they come.

Scrapy wants a process's event loop, signals and logging to itself, and can start only once in it.
"""

import asyncio
import json
import pickle
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from os import PathLike
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import Options
from htmlparse_spiders.options.keywords import KEYWORDS, read_keywords
from htmlparse_spiders.record_types import RecordDict
from htmlparse_spiders.workers.launch import child_environment

Input = str | PathLike[str]

_SECONDS_TO_STOP = 120


def crawl(
    inputs: Input | Iterable[Input] = (), **options: Any
) -> Generator[RecordDict, None, None]:
    """Yield a record for each input, as it is made. The options are `htmlparse crawl`'s.

    >>> from pathlib import Path
    >>> _ = Path("tides.html").write_text("<title>Tides</title>")
    >>> for record in crawl(["tides.html"], formats="html_parser", timeout=20):
    ...     print(record["path"], record["html_parser"]["title"])
    tides.html Tides

    A page that fails is a record with an `error`. A run that cannot start or go on, as when a
    list is missing, raises `RunError`. Leaving the loop early ends the crawl.
    """
    return _records(_Crawl(_read(options), inputs))


def acrawl(
    inputs: Input | Iterable[Input] | AsyncIterable[Input] = (), **options: Any
) -> AsyncGenerator[RecordDict, None]:
    """`crawl()` for `async for`.

    >>> import asyncio
    >>> async def errors(urls):
    ...     return [record["error"]["code"] async for record in acrawl(urls)]
    >>> asyncio.run(errors(["ftp://example.com/tides"]))
    ['invalid_url']
    """
    return _records_in_turn(_read(options), inputs)


def _records(run: "_Crawl") -> Generator[RecordDict, None, None]:
    try:
        run.start()
        while (record := run.next_record()) is not None:
            run.take()
            yield record
    finally:
        run.hang_up()
        run.wait()


async def _records_in_turn(options: Options, inputs: Any) -> AsyncGenerator[RecordDict, None]:
    if isinstance(inputs, AsyncIterable):
        inputs = [each async for each in inputs]
    run, loop = _Crawl(options, inputs), asyncio.get_running_loop()
    # Its own thread: a wait for a slow site must not take one that the caller's loop needs.
    thread = ThreadPoolExecutor(1)
    try:
        await loop.run_in_executor(thread, run.start)
        while (record := await loop.run_in_executor(thread, run.next_record)) is not None:
            run.take()
            yield record
    finally:
        run.hang_up()
        ended = loop.run_in_executor(thread, run.wait)
        thread.shutdown(wait=False)
        await asyncio.shield(ended)


def _read(keywords: dict[str, Any]) -> Options:
    if unknown := [name for name in keywords if name not in KEYWORDS]:
        raise TypeError(f"unknown option {unknown[0]!r}; see htmlparse crawl --help")
    options = read_keywords(keywords)
    if options.resumes and not options.output:
        raise ValueError('resume needs an output to go on with, such as output="out.jsonl"')
    return options


class _Crawl:
    """It sends the job as a pickle. Back come the records, and then the run's error or null."""

    def __init__(self, options: Options, inputs: Input | Iterable[Input]) -> None:
        is_one = isinstance(inputs, str | PathLike)
        entries: list[Any] = [inputs] if is_one else list(inputs)  # type: ignore[arg-type]
        self._job = options, [(str(e), is_one or isinstance(e, PathLike)) for e in entries]
        self._is_verbose = options.verbose
        self._has_hung_up = False
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - `wait` closes it
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)  # whatever the caller's default is
        self._lines = self._socket.makefile("rb")
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__name__}_process", str(theirs.fileno())],
                stdout=None if self._is_verbose or self._job[0].output == "-" else self._log,
                stderr=None if self._is_verbose else self._log,
                env=child_environment(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is the caller's to handle
            )
        with suppress(ConnectionError):  # `next_record` tells why it has ended
            self._socket.sendall(pickle.dumps(self._job))
        if self._has_hung_up:
            self.hang_up()

    def next_record(self) -> RecordDict | None:
        """None after the last."""
        try:
            line = self._lines.readline()
        except ConnectionError:
            line = b""
        message = json.loads(line) if line.endswith(b"\n") else self._cause_of_death()
        if isinstance(message, str):
            raise RunError(message)
        record: RecordDict | None = message
        return record

    def take(self) -> None:
        """Tell the crawl that the caller has the last record, which may now be stored."""
        with suppress(ConnectionError):  # `next_record` tells why it has ended
            self._socket.sendall(b"\n")

    def hang_up(self) -> None:
        """The crawl takes this for the order to stop. Any thread may call it."""
        self._has_hung_up = True
        if self._process:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def wait(self) -> None:
        if not self._process:
            return
        with self._log, self._socket, self._lines, self._process:
            try:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(_SECONDS_TO_STOP)
            finally:
                self._process.kill()

    def _cause_of_death(self) -> str:
        assert self._process
        if self._has_hung_up:
            return "the caller stopped it"
        status = self._process.wait()
        self._log.seek(max(0, self._log.seek(0, 2) - 1000))
        said = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"the crawl's process ended with status {status}{f': {said}' if said else ''}"
