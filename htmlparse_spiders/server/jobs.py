"""Results by `jobId`, within an organisation."""

import asyncio
import sqlite3
import zlib
from collections.abc import Awaitable, Callable
from time import time

from htmlparse_spiders.server.refusals import Refusal

_RETRY_ADVICE = "Please retry with a new jobId."


def job_failed(cause: str) -> Refusal:
    return Refusal("job_failed", f"Parse job failed: {cause.rstrip('.')}. {_RETRY_ADVICE}")


class Jobs:
    """Only ended jobs are stored, so one that a crash cut off is simply run again."""

    def __init__(self, database: sqlite3.Connection, seconds_kept: float) -> None:
        self._database = database
        self._seconds_kept = seconds_kept
        self._running: dict[tuple[str, bytes], asyncio.Event] = {}

    async def result(
        self, organisation: str, job_id: str | None, work: Callable[[], Awaitable[bytes]]
    ) -> bytes:
        if job_id is None:
            return await work()
        name = organisation, job_id.encode(errors="surrogatepass")
        while running := self._running.get(name):
            await running.wait()
        stored = self._database.execute(
            "SELECT result FROM jobs WHERE organisation = ? AND id = ? AND expires > ?",
            (*name, time()),
        ).fetchone()
        if stored and stored[0] is None:
            raise Refusal("job_failed", f"Previous parse job failed. {_RETRY_ADVICE}")
        if stored:
            return zlib.decompress(stored[0])
        self._running[name] = asyncio.Event()
        try:
            result = await work()
        except Refusal as refusal:
            if refusal.code == "job_failed":  # a lack of credits, say, is not the job's failure
                self._store(name, None)
            raise
        else:
            self._store(name, zlib.compress(result, 1))
            return result
        finally:
            self._running.pop(name).set()

    def forget_old(self) -> None:
        self._database.execute("DELETE FROM jobs WHERE expires <= ?", (time(),))

    def _store(self, name: tuple[str, bytes], result: bytes | None) -> None:
        row = (*name, time() + self._seconds_kept, result)
        self._database.execute("REPLACE INTO jobs VALUES (?, ?, ?, ?)", row)
