"""The process behind `crawl()`: it runs the crawl, and sends each record to the caller."""

import json
import os
import pickle
import socket
import sys
from contextlib import suppress

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import Options
from htmlparse_spiders.support.garbage import collector_paused
from htmlparse_spiders.workers.launch import early_worker


def _crawl(options: Options, inputs: list[tuple[str, bool]], caller: socket.socket) -> str | None:
    """Gives the run's error. That every input failed is none: the records say so."""
    from htmlparse_spiders.cli.runner import run_crawl, set_up
    from htmlparse_spiders.cli.settings import crawl_settings
    from htmlparse_spiders.inputs.sources import BulkInput
    from htmlparse_spiders.python_api.relay import RelayedSpider
    from htmlparse_spiders.runs.run import run_of

    urls = [name if is_strict else BulkInput(name) for name, is_strict in inputs]
    own = {"urls": urls, "caller": caller, "has_output": options.output is not None}
    options.given["output"] = options.output or f"{os.devnull}:jsonl"
    process, crawler = set_up(RelayedSpider, crawl_settings(options))
    run_crawl(process, crawler, options.arguments | own)
    run = run_of(crawler)
    return run.error or (None if run.outcomes else run.summary().error)


def main() -> None:
    caller = socket.socket(fileno=int(sys.argv[1]))
    caller.set_inheritable(False)
    caller.setblocking(True)
    with caller.makefile("rb") as job:
        options, inputs = pickle.load(job)
    error = None
    if inputs or options.has_inputs:  # an empty list has no records
        formats = options.given.get("formats", [Options.formats.default])
        try:
            with early_worker(formats), collector_paused():
                error = _crawl(options, inputs, caller)
        except RunError as raised:
            error = str(raised)
    with suppress(ConnectionError):
        caller.setblocking(True)
        caller.sendall(json.dumps(error).encode() + b"\n")


if __name__ == "__main__":
    main()
