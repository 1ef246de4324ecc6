"""What an operator sees of the calls: /metrics and the access log. Neither holds a URL or a key."""

import logging
import sys
from collections.abc import Collection
from datetime import UTC, datetime
from logging.handlers import WatchedFileHandler
from secrets import token_hex
from time import monotonic, time_ns

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from htmlparse_spiders.errors import failing_to
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.server.spider import ServerSpider

_NO_SNIFFING = b"x-content-type-options", b"nosniff"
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


def new_request_id() -> str:
    """In order of time, which keeps the usage log's index cheap to write."""
    return f"req_{time_ns() // 1_000_000:011x}{token_hex(8)}"


def open_access_log(name: str) -> logging.Handler:
    with failing_to(f"write to {name}"):
        # It opens the file anew after logrotate has moved it.
        return logging.StreamHandler(sys.stderr) if name == "-" else WatchedFileHandler(name)


def watched(
    app: ASGIApp,
    paths: Collection[str],
    api_paths: Collection[str],
    metrics: Metrics,
    log: logging.Handler | None,
) -> ASGIApp:
    """Each answer gets its id. A path that is not ours is not logged: it may be a URL or a key."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        started, status, path = monotonic(), 0, scope["path"]
        scope.setdefault("state", {})["request_id"] = request_id = new_request_id()

        async def send_noting(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                own = (b"x-request-id", request_id.encode()), _NO_SNIFFING
                status, message["headers"] = message["status"], [*message["headers"], *own]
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
                    "request_id": request_id,
                }
                log.handle(logging.makeLogRecord({"msg": json_bytes(entry).decode()}))

    return wrapped
