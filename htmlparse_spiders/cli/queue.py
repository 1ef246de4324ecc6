"""`htmlparse queue`."""

import argparse
import json
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from htmlparse_spiders.cli import options as shared
from htmlparse_spiders.cli.crawl import output_settings, run_spider
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.support.extras import require_extra

if TYPE_CHECKING:
    from htmlparse_spiders.shared_queue.store import SharedQueue


def add_command(commands: "shared.Commands") -> None:
    parser = shared.add_parser(commands, "queue", "share a crawl between machines, through Redis")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, summary: str, run: Callable[..., Any]) -> argparse.ArgumentParser:
        parser = shared.add_parser(actions, name, summary, run)
        parser.add_argument("name", metavar="QUEUE", help="the queue's name")
        parser.add_argument(
            "--redis",
            default=os.environ.get("HTMLPARSE_REDIS_URL", "redis://127.0.0.1:6379/0"),
            metavar="URL",
            help="the server (default: $HTMLPARSE_REDIS_URL, or redis://127.0.0.1:6379/0)",
        )
        return parser

    add = action("add", "add inputs, skipping any that were added before", _add)
    shared.add_input_options(add)
    shared.add_formats_option(add)
    shared.add_setting_options(add)
    work = action("work", "crawl from the queue until every input has its record", _work)
    work.add_argument("--wait", action="store_true", help="keep running, and wait for more inputs")
    shared.add_setting_options(work)
    shared.add_render_options(work)
    action("status", "print the queue's progress as JSON", _status)
    export = action("export", "write the queue's records", _export)
    shared.add_output_options(export).add_argument(
        "--partial", action="store_true", help="export even if some inputs have no record yet"
    )
    action("delete", "remove the queue and its records from Redis", _delete)


def _queue(options: argparse.Namespace) -> "SharedQueue":
    require_extra("redis", "redis")
    from htmlparse_spiders.shared_queue.store import SharedQueue

    return SharedQueue(options.redis, options.name)


def _ask(options: argparse.Namespace, question: Callable[["SharedQueue"], Awaitable[Any]]) -> Any:
    import asyncio

    async def ask() -> Any:
        queue = _queue(options)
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


def _run(spider: str, options: argparse.Namespace, **arguments: Any) -> int:
    arguments["queue"] = _queue(options)
    settings = (output_settings if "output" in options else shared.scrapy_settings)(options)
    return run_spider(f"shared_queue.spiders.{spider}", settings, arguments)


def _add(options: argparse.Namespace) -> int:
    return _run("AddSpider", options, formats=options.formats, **shared.input_arguments(options))


def _work(options: argparse.Namespace) -> int:
    rendering = {"render": options.render, "wait_for": options.wait_for}
    return _run("WorkSpider", options, wait=options.wait, **rendering)


def _status(options: argparse.Namespace) -> None:
    print(json.dumps(_ask(options, lambda queue: queue.status())))


def _export(options: argparse.Namespace) -> int:
    async def check(queue: "SharedQueue") -> None:
        # With --partial, what is left of a damaged queue can be saved too.
        if not options.partial and (unfinished := await queue.unfinished()):
            raise RunError(f"{unfinished:,} inputs have no record yet; wait, or pass --partial")

    _ask(options, check)
    return _run("ExportSpider", options)


def _delete(options: argparse.Namespace) -> None:
    _ask(options, lambda queue: queue.delete())
