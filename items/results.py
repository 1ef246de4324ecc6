"""What the loaders made of an answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from htmlparse_spiders.extraction.links.context import Links
from htmlparse_spiders.extraction.links.fingerprint import Fingerprints
from htmlparse_spiders.items.metadata import Metadata
from htmlparse_spiders.items.primary_content import PrimaryContent

T = TypeVar("T")


class Conversions(dict[tuple[str, str], Any]):
    """Forms of a page's text, such as its Markdown, that a worker makes ahead of the pipelines.

    There are many workers and one main process, which would otherwise limit a large machine. Each
    is kept under its input, so none is used for a text that a pipeline has changed.
    """

    __slots__ = ()

    def of(self, convert: Callable[[str], T], text: str) -> T:
        if (key := (convert.__name__, text)) not in self:
            self[key] = convert(text)
        result: T = self[key]
        return result


class Drift(NamedTuple):
    """The words of a page that move by themselves."""

    labels: frozenset[str] = frozenset()
    """Such as "2 hours ago"."""
    stated: tuple[str, ...] = ()
    """The stretches of sentences that hold one of those too."""
    rest: str | None = None
    """If there are any, a digest of all else that the page shows and declares."""


_NO_DRIFT = Drift()


@dataclass(slots=True)
class Results:
    content: PrimaryContent | None = None
    """Set for the parse, markdown and details formats."""
    metadata: Metadata | None = None
    """Set for the html_parser format."""
    values: dict[str, Any] = field(default_factory=dict)
    """By name, of the formats that have a loader of their own."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The user's own fields, from a rules file or a loader."""
    links: Links | None = None
    """Set for a page whose links are followed."""
    fingerprints: Fingerprints | None = None
    """Set for such a page too, and for a feed's or a sitemap's."""
    drift: Drift = _NO_DRIFT
    """Set with a state file."""
    conversions: Conversions = field(default_factory=Conversions, compare=False)
