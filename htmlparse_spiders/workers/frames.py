"""The messages between a worker and its parent.

To the worker go pickles: first its limit on memory, then a `StartBy` and a `Request` for each page.
Back comes, for each request, a length and a pickle.
"""

import pickle
import struct
from types import SimpleNamespace
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from htmlparse_spiders.formats.loading import Loaders
    from htmlparse_spiders.items import Page

HEADER = struct.Struct("!Q")


class Request(NamedTuple):
    loaders: "Loaders"
    page: "Page"
    seconds: float


StartBy = float | None
"""On the monotonic clock. After it the page is another worker's, and the reply is None."""


def pickled(message: int | StartBy | Request) -> list[bytes]:
    """In parts, so that a large page is not copied."""
    parts: list[bytes] = []
    pickle.dump(message, SimpleNamespace(write=parts.append), pickle.HIGHEST_PROTOCOL)
    return parts


def frame(reply: object) -> bytes:
    body = pickle.dumps(reply, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body
