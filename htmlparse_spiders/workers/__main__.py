"""A worker process: pages in on standard input, loaded items out. It ends when its input does."""

import os
import pickle
import resource
import signal
import sys
from contextlib import suppress
from time import monotonic
from typing import IO, Any

from htmlparse_spiders.support.garbage import collect_less_often, collector_paused, settle
from htmlparse_spiders.support.item_kinds import import_itemadapter_without
from htmlparse_spiders.workers.frames import Request, StartBy, frame
from htmlparse_spiders.workers.launch import SAMPLE


def get_ready(named: str) -> None:
    """The first worker starts before the command has checked the formats' names."""
    import_itemadapter_without("scrapy", "pydantic")
    from htmlparse_spiders.formats import read_formats
    from htmlparse_spiders.formats.loading import Loaders
    from htmlparse_spiders.items import Page

    try:
        formats = read_formats(named)
    except ValueError:
        return
    Loaders().load(Page(**SAMPLE, formats=formats))


def main() -> None:
    # The parent decides when to stop, and the pages in hand are not at fault.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a print() in a user's loader must not reach the replies
    with collector_paused():
        get_ready(",".join(sys.argv[1:]))
        settle()
    collect_less_often()

    memory: int = receive(requests)
    with suppress(ValueError):  # macOS has no such limit, and an operator's may be lower
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    while True:
        replies.write(answer(receive(requests), receive(requests)))
        replies.flush()


def receive(requests: IO[bytes]) -> Any:
    try:
        return pickle.load(requests)
    except (EOFError, pickle.UnpicklingError):  # the parent has gone, perhaps in mid-message
        sys.exit()


def answer(start_by: StartBy, request: Request) -> bytes:
    if start_by and monotonic() > start_by:
        return frame(None)
    # The alarm's default action ends the process, even inside C code or with no parent left.
    signal.setitimer(signal.ITIMER_REAL, request.seconds)
    reply = frame(request.loaders.load(request.page))
    signal.setitimer(signal.ITIMER_REAL, 0)
    return reply


main()
