"""The item that reaches the feed."""

from typing import Any


class Record(dict[str, Any]):
    """One input's result: a dict that our exporters can tell from other people's items."""

    @property
    def outcome(self) -> str:
        """The error's code, or "ok"."""
        return str(self["error"]["code"]) if self.get("error") else "ok"
