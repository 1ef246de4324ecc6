"""The item that reaches the feed."""

import os
from functools import cached_property
from hashlib import blake2b
from typing import Any

from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.items.results import Conversions

FRONT_MATTER = ("title", "author", "published_at", "updated_at", "language")


def input_key(
    url: str | None, path: str | None, job_id: str | None, capture: str | None = None
) -> bytes:
    """What makes an input distinct. Stores hold these keys, so the recipe must not change."""
    path = path and os.path.abspath(path)  # noqa: PTH100 - Path.absolute() keeps ".."
    identity = f"{url or ''}\0{path or ''}\0{job_id or ''}" + (f"\0{capture}" if capture else "")
    # "replace", as in the output, so that a stored record has the key that its input had.
    return blake2b(identity.encode(errors="replace"), digest_size=16).digest()


def capture_time(origin: dict[str, Any] | None, fetched_at: str | None) -> str | None:
    """Archives can hold one listed row several times, and each capture is an input."""
    return fetched_at if origin and origin["via"] == "warc" else None


def is_failure(error: object, render_error: object, stand_in: object) -> bool:
    """Whether an answer is not the page. A shell that could not be rendered has no error."""
    return bool(error or render_error or stand_in)


class Record(dict[str, Any]):
    """One input's result: a dict that our exporters can tell from other people's items."""

    is_back = False
    """As its `Answer` says, in a record that was just made."""
    former_url: str | None = None
    """Its URL with credentials, in a record that an earlier release stored so."""

    @property
    def key(self) -> bytes:
        capture = capture_time(self.get("origin"), (self.get("fetch") or {}).get("fetched_at"))
        return input_key(self["url"], self.get("path"), self.get("id"), capture)

    @property
    def outcome(self) -> str:
        """The error's code, "stand_in" or "ok"."""
        if self.get("error"):
            return str(self["error"]["code"])
        return "stand_in" if self.get("stand_in") else "ok"

    @property
    def has_failed(self) -> bool:
        render_error = (self.get("fetch") or {}).get("render_error")
        return is_failure(self.get("error"), render_error, self.get("stand_in"))

    @cached_property
    def wholeness(self) -> Wholeness:
        """As far as its formats tell. A record that was just made is given its page's."""
        if data := self.parse_data:
            is_walled = bool((data["primaryContent"] or {}).get("accessRestrictionType"))
            has_content = data["hasPrimaryContent"] or data["consumability"]["isConsumable"]
            return Wholeness.of(has_content=has_content, is_walled=is_walled)
        has_body = self.get("markdown", True) and (self.get("details") or {}).get("text", True)
        has_body = has_body and self.get("chunks", True)
        return Wholeness.WHOLE if has_body else Wholeness.EMPTY

    @cached_property
    def about(self) -> dict[str, str | None]:
        """What front matter says of the page. A record that was just made is told all of it."""
        content = self.parse_data.get("primaryContent") or {}
        return {
            "title": content.get("title"),
            "author": content.get("author"),
            "published_at": content.get("publishedAt"),
            "updated_at": content.get("updatedAt"),
            "language": (self.get("details") or {}).get("language"),
        }

    @cached_property
    def conversions(self) -> Conversions:
        """A record that was just made is given its page's."""
        return Conversions()

    @property
    def parse_data(self) -> dict[str, Any]:
        """`parse.data`, or {} where there is none."""
        return (self.get("parse") or {}).get("data") or {}


def former_record(url: str, job_id: str | None, former_url: str) -> Record:
    """Enough for the key that earlier releases gave an input with credentials in its URL."""
    return Record(url=former_url, id=job_id and job_id.replace(url, former_url))
