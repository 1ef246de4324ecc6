"""Writing to standard output, which may be unbuffered, full, or a pipe that has closed."""

import io
import os
import sys
from collections.abc import Iterable
from typing import Any

from htmlparse_spiders.errors import RunError


class _WholeWrites(io.FileIO):
    def write(self, content: Any, /) -> int:
        rest = memoryview(content)
        while rest:
            rest = rest[super().write(rest) :]
        return len(content)


def print_texts(texts: Iterable[str]) -> None:
    try:
        sys.stdout.buffer.writelines(text.encode(errors="replace") for text in texts)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        if not isinstance(error, BrokenPipeError):  # `head` has had enough
            raise RunError(f"cannot write to standard output: {error.strerror}") from None


def finish_short_writes() -> None:
    """Under PYTHONUNBUFFERED, a signal can cut a long write short, and Python drops the rest."""
    if type(getattr(sys.stdout, "buffer", None)) is io.FileIO:
        file = _WholeWrites(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(
            file, sys.stdout.encoding, sys.stdout.errors, write_through=True
        )
