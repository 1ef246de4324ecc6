"""The server under load, beside its workers alone: python -m benchmarks.server"""

import asyncio
import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import count
from statistics import median, quantiles
from time import monotonic

import aiohttp
import psutil

from benchmarks.corpora import load_corpora
from benchmarks.processes import HTMLPARSE, memory_mb
from htmlparse_spiders.items import Page
from htmlparse_spiders.options import Options
from htmlparse_spiders.server.endpoints import MAX_HTML_BYTES
from htmlparse_spiders.workers.pool import WorkerPool

CLIENTS = 64
SECONDS = 120


async def load(call: Callable[[int], Awaitable[None]], seconds: float) -> list[float]:
    """Each call's duration."""
    durations, numbers, end = [], count(), monotonic() + seconds

    async def client() -> None:
        while (started := monotonic()) < end:
            await call(next(numbers))
            if monotonic() < end:
                durations.append(monotonic() - started)

    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return durations


async def workers_alone(pages: list[str]) -> float:
    pool = WorkerPool(Options({}))

    async def call(number: int) -> None:
        await pool.load(Page(html=pages[number % len(pages)], formats=("parse",)))

    await load(call, 5)
    rate = len(await load(call, SECONDS / 3)) / (SECONDS / 3)
    await pool.close()
    return rate


def cpu_seconds(server: psutil.Process) -> dict[str, float]:
    groups = {"clients": [psutil.Process()], "main": [server], "workers": server.children()}
    return {name: sum(sum(p.cpu_times()[:2]) for p in group) for name, group in groups.items()}


async def through_the_server(pages: list[str], server: psutil.Popen) -> tuple[float, float]:
    """Pages a second, and the clients' share of all the CPU time."""
    url = server.stderr.readline().split()[-1]
    command = (*HTMLPARSE, "keys", "create", "--org", "load", "--rate", "1000000")
    key = subprocess.check_output(command, text=True).strip()
    bodies = [json.dumps({"html": page}).encode() for page in pages]
    statuses, memory = Counter[int](), []

    async with aiohttp.ClientSession(url, headers={"Authorization": f"Bearer {key}"}) as session:

        async def call(number: int) -> None:
            async with session.post("/parse", data=bodies[number % len(bodies)]) as answer:
                await answer.read()
                statuses[answer.status] += 1
            if number % 200 == 0:
                memory.append(memory_mb([server, *server.children()]))

        before = cpu_seconds(server)
        durations = await load(call, SECONDS)
        spent = {name: now - before[name] for name, now in cpu_seconds(server).items()}
    cuts, quarter = quantiles(durations, n=100), len(memory) // 4
    early, late = median(memory[quarter : 2 * quarter]), median(memory[-quarter:])
    print(f"{CLIENTS} clients for {SECONDS} s: statuses {dict(statuses)}")
    print(f"  p50 {1000 * cuts[49]:.0f} ms, p99 {1000 * cuts[98]:.0f} ms")
    print(f"  memory of all processes, second and last quarter: {early:.0f} and {late:.0f} MB")
    each = (f"{name} {1000 * seconds / statuses.total():.1f}" for name, seconds in spent.items())
    print(f"  CPU ms a call: {', '.join(each)}")
    return len(durations) / SECONDS, spent["clients"] / sum(spent.values())


async def main() -> None:
    pages = [page["html"] for corpus in load_corpora().values() for page in corpus][::3]
    pages = [page for page in pages if 0 < len(page.strip().encode()) <= MAX_HTML_BYTES]
    alone = await workers_alone(pages)
    with tempfile.TemporaryDirectory() as os.environ["HTMLPARSE_HOME"]:
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with psutil.Popen((*HTMLPARSE, "serve", "--port", "0"), text=True, **pipes) as server:
            try:
                served, clients = await through_the_server(pages, server)
            finally:
                server.terminate()
    print(f"  {served:.0f} pages a second, {served / alone:.0%} of the workers' own {alone:.0f}")
    print(
        f"  {served / (1 - clients) / alone:.0%} of it if the clients' CPU time were the server's"
    )


if __name__ == "__main__":
    asyncio.run(main())
