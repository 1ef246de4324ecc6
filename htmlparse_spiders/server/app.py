"""The routes."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from logging import Handler

from prometheus_client import generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from htmlparse_spiders import __version__
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.server.api_page import api_page
from htmlparse_spiders.server.calls import Call, Gate, refusal_response
from htmlparse_spiders.server.endpoints import HTML_PARSER_PATHS, Endpoints
from htmlparse_spiders.server.jobs import Jobs
from htmlparse_spiders.server.openapi import openapi_document
from htmlparse_spiders.server.refusals import Refusal
from htmlparse_spiders.server.spider import ServerSpider
from htmlparse_spiders.server.watching import Metrics, watched

_CONSOLE_TYPES = {"css": "text/css", "js": "text/javascript"}
_CONSOLE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src http: https: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}


def build_app(spider: ServerSpider, gate: Gate, jobs: Jobs, log: Handler | None) -> ASGIApp:
    endpoints, metrics = Endpoints(spider, gate, jobs), Metrics(spider)
    document, web = openapi_document(), files("htmlparse_spiders") / "web"

    def api(path: str, scope: str, work: Callable[[Call], Awaitable[bytes]]) -> Route:
        methods = ["POST"] if scope == "parse" else ["GET", "POST"]
        return Route(path, partial(gate.answer, scope=scope, work=work), methods=methods)

    async def health(_: Request) -> Response:
        status, code = ("stopped", 503) if spider.run.is_stopping else ("ok", 200)
        return JSONResponse({"status": status, "version": __version__}, code)

    async def show_metrics(request: Request) -> Response:
        try:
            gate.admit(request, "metrics")
        except Refusal as refusal:
            return refusal_response(request, refusal)
        return Response(generate_latest(metrics.registry), media_type="text/plain; version=0.0.4")

    calls = [
        api("/extract", "parse", endpoints.extract),
        api("/parse", "parse", endpoints.parse),
        *(
            api(path, "html-parser", partial(endpoints.html_parser, sections=sections))
            for path, sections in HTML_PARSER_PATHS.items()
        ),
        api("/console", "parse", endpoints.console),
    ]
    routes = [
        *calls,
        Route("/health", health),
        Route("/metrics", show_metrics),
        _fixed("/openapi.json", json_bytes(document), "application/json"),
        _fixed("/docs", api_page(document).encode(), "text/html"),
        _fixed("/", (web / "console.html").read_bytes(), "text/html"),
        *(
            _fixed(f"/{file.name}", file.read_bytes(), kind)
            for file in web.iterdir()
            if (kind := _CONSOLE_TYPES.get(file.name.rpartition(".")[2]))
        ),
    ]
    handlers = {HTTPException: _no_such_route, Exception: _our_fault}
    app = Starlette(routes=routes, exception_handlers=handlers)
    paths, api_paths = ({route.path for route in each} for each in (routes, calls))
    return watched(app, paths, api_paths, metrics, log)


def _fixed(path: str, content: bytes, kind: str) -> Route:
    async def answer(_: Request) -> Response:
        return Response(content, media_type=kind, headers=_CONSOLE_HEADERS)

    return Route(path, answer)


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = "method_not_allowed" if error.status_code == 405 else "not_found"
    response = refusal_response(request, Refusal(code, f"{error.detail}."))
    response.headers.update(error.headers or {})
    return response


async def _our_fault(request: Request, _: Exception) -> Response:
    """Starlette raises the error again afterwards, and so it is logged."""
    return refusal_response(request, Refusal("upstream_error", "The server failed; try again."))
