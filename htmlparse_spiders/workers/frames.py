"""The messages between the pool and its workers: a length, then a pickle."""

import pickle
import struct

HEADER = struct.Struct("!Q")


def frame(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body
