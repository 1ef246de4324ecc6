"""What an operator sees of the calls: /metrics and the access log. Neither holds a URL or a key."""

import logging
import sys
from collections.abc import Collection
from datetime import UTC, datetime
from logging.handlers import WatchedFileHandler
from time import monotonic

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.server.spider import ServerSpider

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self, spider: ServerSpider) -> None:
        self.registry = registry = CollectorRegistry()
        self.calls = Counter(
            "htmlparse_calls", "Calls answered.", ("path", "status", "outcome"), registry=registry
        )
        self.seconds = Histogram(
            "htmlparse_call_seconds",
            "Time to answer a call.",
            ("path",),
            buckets=_SECONDS,
            registry=registry,
        )
        self.in_progress = Gauge(
            "htmlparse_calls_in_progress", "Calls not yet answered.", registry=registry
        )
        waiting = Gauge("htmlparse_queue_depth", "Pages that wait for a worker.", registry=registry)
        waiting.set_function(spider.pages_waiting)
        ProcessCollector(registry=registry)


def open_access_log(name: str) -> logging.Handler:
    try:
        # It opens the file anew after logrotate has moved it.
        return logging.StreamHandler(sys.stderr) if name == "-" else WatchedFileHandler(name)
    except OSError as error:
        raise RunError(f"cannot write to {name}: {error.strerror}") from None


def watched(
    app: ASGIApp,
    paths: Collection[str],
    api_paths: Collection[str],
    metrics: Metrics,
    log: logging.Handler | None,
) -> ASGIApp:
    """A path that is not ours is not written: it may be a URL or a key in the wrong place."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        started, status, path = monotonic(), 0, scope["path"]

        async def send_noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        is_call = path in api_paths
        metrics.in_progress.inc(is_call)
        try:
            await app(scope, receive, send_noting)
        finally:
            seconds, state = monotonic() - started, scope["state"]
            outcome = state.get("outcome", "ok")
            if is_call:
                metrics.in_progress.dec()
                metrics.calls.labels(path, status, outcome).inc()
                metrics.seconds.labels(path).observe(seconds)
            if log:
                entry = {
                    "time": datetime.now(UTC).isoformat(timespec="milliseconds")[:-6] + "Z",
                    "client": scope["client"] and scope["client"][0],
                    "method": scope["method"],
                    "path": path if path in paths else None,
                    "status": status,
                    "outcome": outcome,
                    "seconds": round(seconds, 4),
                    "key": state.get("key"),
                    "request_id": state["request_id"],
                }
                log.handle(logging.makeLogRecord({"msg": json_bytes(entry).decode()}))

    return wrapped
