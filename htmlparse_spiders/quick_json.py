"""Reading JSON quickly, without refusing what Python's own reader takes."""

import json
from collections.abc import Callable
from typing import Any

import msgspec


def read_json(content: bytes, decode: Callable[[bytes], Any] = msgspec.json.decode) -> Any:
    try:
        return decode(content)
    except (ValueError, msgspec.DecodeError):  # NaN, half a surrogate pair, a BOM or UTF-16
        return json.loads(content)
