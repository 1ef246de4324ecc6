"""A web server for the benchmarks, in a process of its own, on many loopback addresses."""

import asyncio
import multiprocessing
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

ALLOW = ("--allow-network", "127.0.1.0/24")


@dataclass
class Sites:
    roots: list[str]

    def urls(self, count: int, query: str = "") -> list[str]:
        """Hosts take turns. URL number n gives page number n, counted round."""
        return [f"{self.roots[n % len(self.roots)]}/{n}{query}" for n in range(count)]


@contextmanager
def serving(pages: Sequence[str], hosts: int = 20, delay: float = 0) -> Iterator[Sites]:
    """`/N?delay=SECONDS` answers with page N after that delay, or else after `delay`."""
    bodies = [page.encode(errors="replace") for page in pages]

    async def answer(request: web.Request) -> web.Response:
        await asyncio.sleep(float(request.query.get("delay", delay)))
        body = bodies[int(request.match_info["number"]) % len(bodies)]
        return web.Response(body=body, content_type="text/html", charset="utf-8")

    async def no_rules(_: web.Request) -> web.Response:
        await asyncio.sleep(delay)
        return web.Response(status=404)

    routes = web.get(r"/{number:\d+}", answer), web.get("/robots.txt", no_rules)
    with hosting(*routes, hosts=hosts) as sites:
        yield sites


@contextmanager
def hosting(*routes: web.AbstractRouteDef, hosts: int = 20) -> Iterator[Sites]:
    listeners = [socket.create_server((f"127.0.1.{n + 1}", 0)) for n in range(hosts)]
    process = multiprocessing.get_context("fork").Process(target=_serve, args=(listeners, routes))
    process.start()
    try:
        yield Sites(["http://{}:{}".format(*each.getsockname()) for each in listeners])
    finally:
        process.kill()
        process.join()


def _serve(listeners: list[socket.socket], routes: Sequence[web.AbstractRouteDef]) -> None:
    app = web.Application()
    app.add_routes(routes)
    web.run_app(app, sock=listeners, print=None, access_log=None)
