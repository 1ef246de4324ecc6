"""`htmlparse serve`."""

import argparse

from htmlparse_spiders.cli.parser import Commands, add_parser, read_options
from htmlparse_spiders.support.extras import require_extra


def add_command(commands: Commands) -> None:
    add_parser(commands, "serve", "serve the HTTP APIs and the console", run).add_options()


def run(parsed: argparse.Namespace) -> None:
    options = read_options(parsed)
    require_extra("serve", "starlette")
    require_extra("serve", "uvicorn")
    require_extra("serve", "prometheus_client")
    import asyncio

    from htmlparse_spiders.cli.settings import scrapy_settings
    from htmlparse_spiders.server.crawling import SETTINGS
    from htmlparse_spiders.server.serving import serve

    # Only scrapy-playwright needs Twisted's reactor.
    settings = scrapy_settings(options, TWISTED_REACTOR_ENABLED=options.renders, **SETTINGS)
    asyncio.run(serve(settings, options))
