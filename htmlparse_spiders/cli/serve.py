"""`htmlparse serve`."""

import argparse
from ipaddress import ip_network
from typing import TYPE_CHECKING

from htmlparse_spiders.cli.options import (
    add_parser,
    add_render_options,
    add_setting_options,
    scrapy_settings,
)
from htmlparse_spiders.support.extras import require_extra

if TYPE_CHECKING:
    from htmlparse_spiders.cli.options import Commands


def add_command(commands: "Commands") -> None:
    parser = add_parser(commands, "serve", "serve the two HTTP APIs and the console", run)
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: 127.0.0.1, this machine only)",
    )
    parser.add_argument(
        "--port", type=int, default=8000, help="the port to listen on (default: 8000)"
    )
    parser.add_argument(
        "--trust-proxy",
        action="append",
        default=[],
        type=_network,
        metavar="CIDR",
        help="trust X-Forwarded-For from this reverse proxy, such as 127.0.0.1",
    )
    add_setting_options(parser)
    add_render_options(parser)


def run(options: argparse.Namespace) -> None:
    require_extra("serve", "starlette")
    require_extra("serve", "uvicorn")
    import asyncio

    from htmlparse_spiders.server.serving import SETTINGS, serve

    # Only scrapy-playwright needs Twisted's reactor.
    has_reactor = options.render != "never"
    settings = scrapy_settings(options, TWISTED_REACTOR_ENABLED=has_reactor, **SETTINGS)
    rendering = {"render": options.render, "wait_for": options.wait_for}
    asyncio.run(serve(settings, options.host, options.port, options.trust_proxy, **rendering))


def _network(text: str) -> str:
    try:
        return str(ip_network(text.strip(), strict=False))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected an address or a CIDR, not {text!r}") from None
