"""Servers on loopback for the tests to crawl."""

import socket
import threading
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate

MODIFIED = "Tue, 05 Mar 2024 10:00:00 GMT"
SENTENCES = (
    "The harbour office has published new tide tables for the coming season. "
    "Skippers asked for the change after two boats ran aground on the outer bank last spring. "
    "The tables now give the height of the water for every quarter of an hour."
)


def article(title="New tide tables", body=SENTENCES, head=""):
    return (
        f"<!doctype html><html lang=en><head><title>{title}</title>{head}</head>"
        f"<body><article><h1>{title}</h1><p>{body}</p></article></body></html>"
    )


def reply(body="", status=200, **headers):
    """A route that gives one fixed answer. Header names are written with underscores."""
    return lambda handler: handler.answer(body, status, **headers)


def redirect(target, status=302, delay=0, **headers):
    def route(handler):
        time.sleep(delay)
        handler.answer("", status, Location=target, **headers)

    return route


def with_validators(body, tag):
    def route(handler):
        unchanged = handler.headers["If-None-Match"] == tag
        handler.answer(
            "" if unchanged else body, 304 if unchanged else 200, ETag=tag, Last_Modified=MODIFIED
        )

    return route


def basic(user):
    return f"Basic {b64encode(user.encode()).decode()}"


def behind(value, route, header="Authorization"):
    """A route that answers 401 unless the header holds this value."""

    def guarded(handler):
        if value not in (handler.headers[header] or ""):
            return handler.answer("", 401)
        return (route if callable(route) else reply(route))(handler)

    return guarded


def hang(handler):
    handler.server.closing.wait(60)
    handler.close_connection = True


class SlowArticle:
    """A route that notes how many requests it has had at once."""

    def __init__(self, seconds):
        self._seconds, self._changes = seconds, []

    def __call__(self, handler):
        self._changes.append(1)
        time.sleep(self._seconds)
        self._changes.append(-1)
        handler.answer(article())

    @property
    def most_at_once(self):
        return max(accumulate(self._changes))


@dataclass
class Hit:
    path: str
    headers: object
    time: float


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.hits.append(Hit(self.path, self.headers, time.monotonic()))
        path = self.path.partition("?")[0]
        default = reply("", 404) if path == "/robots.txt" else self.server.default
        route = self.server.routes.get(path, default)
        (route if callable(route) else reply(route))(self)

    do_CONNECT = do_POST = do_GET

    def begin(self, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content_Type": "text/html"} | headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def answer(self, body, status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.begin(status, **{"Content_Length": len(body)} | headers)
        self.wfile.write(body)

    def handle(self):
        with suppress(OSError):  # clients hang up on purpose
            super().handle()

    def log_message(self, *arguments):
        pass


class Site(ThreadingHTTPServer):
    """Any path without a route is an article whose title is that path."""

    request_queue_size = 256

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.routes, self.hits = {}, []
        self.default = lambda handler: handler.answer(article(f"Page {handler.path}"))
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, path, route):
        self.routes[path] = route
        return self.url + path

    def hits_on(self, path):
        return [hit for hit in self.hits if hit.path == path]

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Listener:
    """Counts the TCP connections and UDP packets that reach a forbidden loopback address."""

    def __init__(self, host="127.0.0.2"):
        # Held and never listening, so that no site has this port on the allowed address.
        self._twin = socket.socket()
        self._twin.bind(("127.0.0.1", 0))
        self.port = self._twin.getsockname()[1]
        self._tcp = socket.create_server((host, self.port))
        self.url = f"http://{host}:{self.port}"
        self._udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._udp.bind((host, self.port))
        self._count = 0

    @property
    def contacts(self):
        for sock, take in (
            (self._tcp, lambda: self._tcp.accept()[0].close()),
            (self._udp, lambda: self._udp.recv(1)),
        ):
            sock.setblocking(False)
            with suppress(BlockingIOError):
                while True:
                    take()
                    self._count += 1
        return self._count

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._tcp.close()
        self._udp.close()
        self._twin.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result
