"""Reading a JSON array of any length, an item at a time.

ijson refuses the NaN that Python writes, misreads half a surrogate pair, and can crash on a number.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

MAX_ITEM_LENGTH = 64 * 1024 * 1024  # room for the largest page, with its escapes
_READ_AHEAD = 1 << 16
_NOT_SPACE = re.compile(r"\S")
_AFTER_ITEM = re.compile(r"\s*(?:,|(?=]))")
# NaN is not JSON, and would make an output invalid.
DECODER = json.JSONDecoder(parse_constant=lambda _: None)


def array_items(pieces: Iterable[str]) -> Iterator[Any]:
    """The pieces may be cut anywhere. A ValueError says why there are no more items."""
    window = _Window(pieces)
    if not window.take("["):
        raise ValueError("it is not a JSON array")
    number = 1
    while not window.take("]"):
        yield window.take_item(number)
        number += 1
    if window.next_character():
        raise ValueError("there is more after its JSON array")


class _Window:
    """The text from the next item on, as far as it has been read."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces, self._text, self._at = iter(pieces), "", 0

    def take(self, bracket: str) -> bool:
        """Whether it came next."""
        if is_next := self.next_character() == bracket:
            self._at += 1
        return is_next

    def take_item(self, number: int) -> Any:
        while True:
            try:
                item, end = DECODER.raw_decode(self._text, self._at)
                # Only what follows tells that a number is whole.
                if after := _AFTER_ITEM.match(self._text, end):
                    self._at = after.end()
                    return item
                fault = "no comma or bracket follows it"
            except json.JSONDecodeError as error:
                fault = error.msg.lower().removesuffix(" at")
            except RecursionError:
                raise ValueError(f"item {number} of its JSON array is nested too deeply") from None
            if len(self._text) - self._at > MAX_ITEM_LENGTH:
                raise ValueError(f"item {number} of its JSON array is broken, or over 64 MiB long")
            if not self._widen():
                raise ValueError(f"item {number} of its JSON array is not valid: {fault}")

    def next_character(self) -> str:
        """Past any white space; "" at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._widen():
                return ""
        self._at = found.start()
        return found[0]

    def _widen(self) -> bool:
        """To twice its length, so that a long item is tried only a few times."""
        parts = [self._text[self._at :]]
        wanted = max(len(parts[0]), _READ_AHEAD)
        while wanted > 0 and (piece := next(self._pieces, None)) is not None:
            parts.append(piece)
            wanted -= len(piece)
        self._text, self._at = "".join(parts), 0
        return len(parts) > 1
