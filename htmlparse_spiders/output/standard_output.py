"""Under PYTHONUNBUFFERED, a signal can cut a long write short, and Python drops the rest."""

import io
import sys
from typing import Any


class _WholeWrites(io.FileIO):
    def write(self, content: Any, /) -> int:
        rest = memoryview(content)
        while rest:
            rest = rest[super().write(rest) :]
        return len(content)


def finish_short_writes() -> None:
    if type(getattr(sys.stdout, "buffer", None)) is io.FileIO:
        file = _WholeWrites(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(
            file, sys.stdout.encoding, sys.stdout.errors, write_through=True
        )
