"""What the loaders made of an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from htmlparse_spiders.extraction.links.trail import Links
from htmlparse_spiders.items.metadata import Metadata
from htmlparse_spiders.items.primary_content import PrimaryContent

T = TypeVar("T")


class Conversions:
    """Forms of a page's text, such as its Markdown, that a worker makes ahead of the pipelines.

    There are many workers and one main process, which would otherwise limit a large machine. Each
    is kept under its input, so none is used for a text that a pipeline has changed.
    """

    def __init__(self) -> None:
        self._made: dict[tuple[str, str], Any] = {}

    def of(self, convert: Callable[[str], T], text: str) -> T:
        if (key := (convert.__name__, text)) not in self._made:
            self._made[key] = convert(text)
        result: T = self._made[key]
        return result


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
    """Set for a page with a trail."""
    drift: tuple[Sequence[str], Sequence[str]] = (), ()
    """With a state file: labels such as "2 hours ago", and the sentences that hold one too."""
    conversions: Conversions = field(default_factory=Conversions, compare=False)
