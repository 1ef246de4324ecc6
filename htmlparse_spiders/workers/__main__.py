"""A worker process: pages in on standard input, loaded items out. It ends when its input does."""

import fcntl
import gc
import os
import pickle
import resource
import signal
import sys
from contextlib import suppress
from importlib import import_module

from htmlparse_spiders.workers.frames import HEADER, frame


def import_itemadapter_alone() -> None:
    """It would import Scrapy and pydantic for kinds of item that no loader here makes.

    That would double a worker's start-up time and memory.
    """
    unused = dict.fromkeys({"scrapy", "pydantic"}.difference(sys.modules))
    sys.modules.update(unused)  # type: ignore[arg-type]
    import_module("itemadapter")
    for name in unused:
        del sys.modules[name]


def main() -> None:
    # The parent decides when to stop, and the pages in hand are not at fault.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    seconds, memory = float(sys.argv[1]), int(sys.argv[2])
    with suppress(ValueError):  # macOS has no such limit, and an operator's may be lower
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a print() in a user's loader must not reach the replies
    if sys.platform == "linux":
        with suppress(OSError):  # a user's pipes share a quota
            # A whole page then fits, and we need not wait for the parent to write each part.
            fcntl.fcntl(requests, fcntl.F_SETPIPE_SZ, 1024 * 1024)
    gc.set_threshold(20_000)  # a page makes many short-lived objects, and few cycles

    import_itemadapter_alone()

    while header := requests.read(HEADER.size):
        request = requests.read(HEADER.unpack(header)[0])
        # The alarm's default action ends the process, even inside C code or with no parent left.
        signal.setitimer(signal.ITIMER_REAL, seconds)
        loaders, page = pickle.loads(request)
        reply = frame(loaders.load(page))
        signal.setitimer(signal.ITIMER_REAL, 0)
        replies.write(reply)
        replies.flush()


main()
