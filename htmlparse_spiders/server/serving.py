"""Starting the server, and stopping it once its calls are answered."""

import asyncio
import signal
import socket
import sys
from contextlib import closing

import uvicorn
from scrapy.settings import Settings
from starlette.types import ASGIApp

from htmlparse_spiders.errors import failing_to
from htmlparse_spiders.options import Options
from htmlparse_spiders.server.app import build_app
from htmlparse_spiders.server.calls import Gate
from htmlparse_spiders.server.crawling import open_crawl
from htmlparse_spiders.server.jobs import Jobs
from htmlparse_spiders.server.keys import Keys
from htmlparse_spiders.server.protocol import Protocol
from htmlparse_spiders.server.store import open_store
from htmlparse_spiders.server.usage import Usage
from htmlparse_spiders.server.watching import open_access_log
from htmlparse_spiders.support.garbage import settle

_SECONDS_BETWEEN_PURGES = 60
_SECONDS_TO_FINISH = 60


async def serve(settings: Settings, options: Options) -> None:
    database = open_store()
    listener = _listen(host := options.host, options.port)
    log = open_access_log(options.access_log) if options.access_log else None
    with closing(database):
        async with open_crawl(settings, options) as spider:
            jobs = Jobs(database, spider.options.job_seconds)
            gate = Gate(database, spider.options.max_calls)
            server = _server(build_app(spider, gate, jobs, log), options)
            if not (keys := Keys(database)).all():
                key = keys.create("default")
                print(f"Your first API key, which is not shown again: {key}", flush=True)
            name = f"[{host}]" if ":" in host else host
            print(f"Serving on http://{name}:{listener.getsockname()[1]}", file=sys.stderr)
            settle()
            purging = asyncio.create_task(_purge(jobs, Usage(database)))
            try:
                await server.serve([listener])
            finally:
                purging.cancel()


def _server(app: ASGIApp, options: Options) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=Protocol,
        # uvicorn would believe loopback, where a proxy may only pass on what a client wrote.
        proxy_headers=bool(options.trust_proxy),
        forwarded_allow_ips=list(options.trust_proxy),
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="debug",  # with none, it traces every message for a log that drops them
        access_log=False,  # a query string can hold a page, or a key sent in the wrong place
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again when it has finished; it must not end us before the workers.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    return server


def _listen(host: str, port: int) -> socket.socket:
    with failing_to(f"listen on {host} port {port}", OverflowError):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    # asyncio leaves this off for a socket that it did not make, and small answers then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _purge(jobs: Jobs, usage: Usage) -> None:
    while True:
        jobs.forget_old()
        usage.forget_old()
        await asyncio.sleep(_SECONDS_BETWEEN_PURGES)
