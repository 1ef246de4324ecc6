"""Living within the process's limit on open files."""

import errno
import os
import resource
import socket
from pathlib import Path

_EXHAUSTED = (errno.EMFILE, errno.ENFILE)
_RESERVED = 32  # for outputs, stores, workers and late imports
_MOST_CONNECTIONS = 30_000


class OutOfDescriptors(OSError):
    """This machine's fault, not the site's."""


def connections_allowed() -> int:
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limit == resource.RLIM_INFINITY:
        return _MOST_CONNECTIONS
    in_use = len(os.listdir("/dev/fd")) if Path("/dev/fd").is_dir() else 0  # noqa: PTH208
    # Half, because connecting tries two addresses at once, and the server has callers too.
    return max(1, min((limit - in_use - _RESERVED) // 2, _MOST_CONNECTIONS))


def raise_if_out_of_descriptors(cause: OSError | None = None) -> None:
    """A resolver that cannot open a socket says only that the name is unknown, so try one."""
    try:
        socket.socket().close()
    except OSError as error:
        cause = error
    if cause and cause.errno in _EXHAUSTED:
        raise OutOfDescriptors(cause.errno, cause.strerror) from cause
