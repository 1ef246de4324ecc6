"""`htmlparse serve`."""

import argparse
from typing import TYPE_CHECKING

from htmlparse_spiders.cli.options import add_parser, add_setting_options, scrapy_settings
from htmlparse_spiders.extras import require_extra

if TYPE_CHECKING:
    from htmlparse_spiders.cli.options import Commands


def add_command(commands: "Commands") -> None:
    parser = add_parser(commands, "serve", "serve the two HTTP APIs and the console", run)
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    add_setting_options(parser)


def run(options: argparse.Namespace) -> None:
    require_extra("serve", "starlette")
    require_extra("serve", "uvicorn")
    import asyncio

    from htmlparse_spiders.server.serving import SETTINGS, serve

    asyncio.run(serve(scrapy_settings(options, **SETTINGS), options.host, options.port))
