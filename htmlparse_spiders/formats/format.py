"""What a format declares, and the marks that its type can carry."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from htmlparse_spiders.items import Page

if TYPE_CHECKING:
    from htmlparse_spiders.extraction.page.document import Document


@dataclass(frozen=True, kw_only=True)
class Format:
    """Its name, schema and columns come from the key of `RecordDict` that it annotates.

    A format's module is imported by every command, so it imports extraction's code late.
    """

    load: Callable[["Document", Page], Any] | None = None
    """Its own loader, run in a worker. What that gives is the format's value."""
    content_fields: Collection[str] = ()
    """Those of `PrimaryContent` that it is built from."""
    reads_metadata: bool = False
    converts: Callable[[str], Any] | None = None
    """What it makes of the body, for a worker to do ahead of `build`."""
    build: Callable[[Page], Any] | None = None
    """Its value, from the items as the pipelines leave them. Also asked of a page that failed."""
    compared: Mapping[str, Callable[[Page], Any]] = field(default_factory=dict)
    """What in it counts as a change, in named parts that formats may share. By default, all."""
    compared_without_body: Mapping[str, Callable[[Page], Any]] = field(default_factory=dict)
    """What counts too where no format has the body, as a sidebar does."""
    text_of: Callable[[Any], str | None] = lambda value: str(value or "")
    """How much its file holds, so that less does not replace it. None for an error's value."""
    file_ending: str = "json"
    """In `--output-dir`. With another ending than this, the value is the file's text."""
    file_encoding: str = "utf-8"
    csv_columns: tuple[str, ...] | None = None
    """Its columns in a CSV, if not all of them. Under its own name, it is one cell."""


@dataclass(frozen=True)
class Column:
    """Marks a value as one column in tables, under its key's name unless another is given."""

    name: str | None = None
    as_json: bool = False


NO_COLUMN = Column("")


class Schema:
    """Adds keywords to a value's JSON Schema, or replaces them."""

    def __init__(self, **keywords: Any) -> None:
        self.keywords = keywords


class Either:
    """A value's JSON Schema is one of these types, with all of its keys."""

    def __init__(self, *forms: type) -> None:
        self.forms = forms


IS_TIME = Schema(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
Time = Annotated[str, IS_TIME]
IS_MONEY = Schema(pattern=r"^\d+(\.\d{1,4})?$")
