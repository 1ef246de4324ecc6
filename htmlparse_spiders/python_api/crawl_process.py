"""The process behind `crawl()`: it runs the command, and sends each record to the caller."""

import os
import pickle
import socket
import sys
from contextlib import suppress

from scrapy.crawler import Crawler

from htmlparse_spiders.cli import crawl
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.sources import BulkInput
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.runs.run import run_of


def _error(crawler: Crawler) -> str | None:
    """That every input failed is none: the records say so."""
    run = run_of(crawler)
    return run.error or (None if run.outcomes else run.summary().error)


def main() -> None:
    caller = socket.socket(fileno=int(sys.argv[1]))
    caller.set_inheritable(False)
    caller.setblocking(True)
    with caller.makefile("rb") as job:
        options, inputs = pickle.load(job)
    options.urls = [name if is_strict else BulkInput(name) for name, is_strict in inputs]
    has_output = options.output is not None
    crawlers: list[Crawler] = []
    options.output = options.output or f"{os.devnull}:jsonl"
    try:
        if not (options.urls or options.sitemap or options.feed):
            error = None  # an empty list has no records
        else:
            crawl.run(
                options,
                "python_api.relay.RelayedSpider",
                crawlers.append,
                caller=caller,
                has_output=has_output,
            )
            error = _error(crawlers[0])
    except RunError as raised:
        error = str(raised)
    with suppress(ConnectionError):
        caller.setblocking(True)
        caller.sendall(json_bytes(error) + b"\n")


if __name__ == "__main__":
    main()
