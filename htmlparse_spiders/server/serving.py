"""Starting the server, and stopping it once its calls are answered."""

import asyncio
import signal
import socket
import sys

import uvicorn
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import install_reactor

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import Options, options_of
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.server.app import build_app
from htmlparse_spiders.server.calls import Gate
from htmlparse_spiders.server.jobs import Jobs
from htmlparse_spiders.server.keys import Keys
from htmlparse_spiders.server.protocol import Protocol
from htmlparse_spiders.server.spider import ServerSpider
from htmlparse_spiders.server.store import open_store
from htmlparse_spiders.server.usage import Usage
from htmlparse_spiders.settings.spiders import MAX_ACTIVE_SIZE
from htmlparse_spiders.support.garbage import settle
from htmlparse_spiders.support.process import allow_more_open_files, trim_overhead

SETTINGS = {
    "ROBOTSTXT_OBEY": False,
    "RETRY_ENABLED": False,
    # One caller's page must not make another caller wait: not for its host, nor for a worker.
    "HTMLPARSE_MAX_RETRY_AFTER": 0,
    "CONCURRENT_REQUESTS": 0,
    MAX_ACTIVE_SIZE: sys.maxsize,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1_000_000,
    "HTMLPARSE_SPARE_WORKERS": 4,
}
_SECONDS_BETWEEN_PURGES = 60
_SECONDS_TO_FINISH = 60


async def serve(settings: Settings, options: Options) -> None:
    configure_logging(settings)
    allow_more_open_files()
    if settings.getbool("TWISTED_REACTOR_ENABLED"):
        install_reactor(settings["TWISTED_REACTOR"])  # over this loop, which runs it
    database = open_store()
    listener = _listen(host := options.host, options.port)
    runner, ready = AsyncCrawlerRunner(settings), asyncio.Event()
    crawler = runner.create_crawler(ServerSpider)
    run_of(crawler).is_watched = True
    crawl = runner.crawl(crawler, ready=ready, **options.arguments)
    await asyncio.wait([crawl, asyncio.create_task(ready.wait())], return_when="FIRST_COMPLETED")
    if crawl.done():
        raise crawl.exception() or RunError(run_of(crawler).fault)
    assert isinstance(crawler.spider, ServerSpider)

    jobs = Jobs(database, options_of(crawler).job_seconds)
    gate = Gate(database, options_of(crawler).max_calls)
    config = uvicorn.Config(
        build_app(crawler.spider, gate, jobs),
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
    if not (keys := Keys(database)).all():
        print(f"Your first API key, which is not shown again: {keys.create('default')}", flush=True)
    name = f"[{host}]" if ":" in host else host
    print(f"Serving on http://{name}:{listener.getsockname()[1]}", file=sys.stderr)
    trim_overhead()
    settle()
    purging = asyncio.create_task(_purge(jobs, Usage(database)))
    try:
        await server.serve([listener])
    finally:
        purging.cancel()
        await runner.stop()
        database.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise RunError(f"cannot listen on {host} port {port}: {error}") from None
    # asyncio leaves this off for a socket that it did not make, and small answers then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _purge(jobs: Jobs, usage: Usage) -> None:
    while True:
        jobs.forget_old()
        usage.forget_old()
        await asyncio.sleep(_SECONDS_BETWEEN_PURGES)
