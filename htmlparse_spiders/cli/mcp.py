"""`htmlparse mcp`."""

import argparse
import signal

from htmlparse_spiders.cli.parser import Commands, add_parser, read_options
from htmlparse_spiders.support.extras import require_extra
from htmlparse_spiders.support.garbage import collector_paused
from htmlparse_spiders.workers.launch import early_worker

# Nobody chose an agent's pages one by one, so robots.txt holds. It asks for few at a time.
_SETTINGS = {"ROBOTSTXT_OBEY": True, "HTMLPARSE_WORKERS": 1}


def add_command(commands: Commands) -> None:
    summary = "let an agent read pages: a Model Context Protocol server"
    add_parser(commands, "mcp", summary, run).add_options()


def run(parsed: argparse.Namespace) -> None:
    options = read_options(parsed)
    require_extra("mcp", "mcp")
    # The SDK would wait for another line of input. The workers end when their pipes close.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with early_worker(["markdown"]), collector_paused():
        import asyncio

        from htmlparse_spiders.cli.settings import scrapy_settings
        from htmlparse_spiders.server.crawling import SETTINGS
        from htmlparse_spiders.server.mcp_server import serve_agent

        own = SETTINGS | _SETTINGS | {"TWISTED_REACTOR_ENABLED": options.renders}
        asyncio.run(serve_agent(scrapy_settings(options, **own), options))
