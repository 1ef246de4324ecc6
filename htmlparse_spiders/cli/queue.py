"""`htmlparse queue`."""

import argparse
import json
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from htmlparse_spiders.cli.parser import Commands, add_parser, read_options
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.support.extras import require_extra

if TYPE_CHECKING:
    from htmlparse_spiders.shared_queue.store import SharedQueue


def add_command(commands: Commands) -> None:
    parser = add_parser(commands, "queue", "share a crawl between machines, through Redis")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, summary: str, run: Callable[..., Any]) -> None:
        parser = add_parser(actions, name, summary, run)
        parser.add_argument("name", metavar="QUEUE", help="the queue's name")
        parser.add_argument(
            "--redis",
            default=os.environ.get("HTMLPARSE_REDIS_URL", "redis://127.0.0.1:6379/0"),
            metavar="URL",
            help="the server (default: $HTMLPARSE_REDIS_URL, or redis://127.0.0.1:6379/0)",
        )
        parser.add_options()

    action("add", "add inputs, skipping any that were added before", _add)
    action("work", "crawl from the queue until every input has its record", _work)
    action("status", "print the queue's progress as JSON", _status)
    action("export", "write the queue's records", _export)
    action("delete", "remove the queue and its records from Redis", _delete)


def _queue(parsed: argparse.Namespace) -> "SharedQueue":
    require_extra("redis", "redis")
    from htmlparse_spiders.shared_queue.store import SharedQueue

    return SharedQueue(parsed.redis, parsed.name)


def _ask(parsed: argparse.Namespace, question: Callable[["SharedQueue"], Awaitable[Any]]) -> Any:
    import asyncio

    async def ask() -> Any:
        queue = _queue(parsed)
        from htmlparse_spiders.shared_queue.store import as_run_errors

        with as_run_errors():
            try:
                await queue.open()
                return await question(queue)
            finally:
                await queue.close()

    # With a factory, the runner leaves the thread's event loop alone, for Scrapy to set up later.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(ask())


def _add(parsed: argparse.Namespace) -> int:
    options, queue = read_options(parsed), _queue(parsed)
    from htmlparse_spiders.cli.runner import run_spider
    from htmlparse_spiders.cli.settings import scrapy_settings
    from htmlparse_spiders.shared_queue.spiders import AddSpider

    return run_spider(AddSpider, scrapy_settings(options), queue=queue, **options.arguments)


def _work(parsed: argparse.Namespace) -> int:
    options, queue = read_options(parsed), _queue(parsed)
    from htmlparse_spiders.cli.runner import run_spider
    from htmlparse_spiders.cli.settings import scrapy_settings
    from htmlparse_spiders.shared_queue.spiders import WorkSpider

    settings = scrapy_settings(options)
    return run_spider(WorkSpider, settings, queue=queue, wait=options.wait, **options.arguments)


def _status(parsed: argparse.Namespace) -> None:
    print(json.dumps(_ask(parsed, lambda queue: queue.status())))


def _export(parsed: argparse.Namespace) -> int:
    options = read_options(parsed)

    async def check(queue: "SharedQueue") -> None:
        # With --partial, what is left of a damaged queue can be saved too.
        if not options.partial and (unfinished := await queue.unfinished()):
            raise RunError(f"{unfinished:,} inputs have no record yet; wait, or pass --partial")

    _ask(parsed, check)
    from htmlparse_spiders.cli.runner import run_spider
    from htmlparse_spiders.cli.settings import output_settings
    from htmlparse_spiders.shared_queue.spiders import ExportSpider

    return run_spider(ExportSpider, output_settings(options), queue=_queue(parsed))


def _delete(parsed: argparse.Namespace) -> None:
    _ask(parsed, lambda queue: queue.delete())
