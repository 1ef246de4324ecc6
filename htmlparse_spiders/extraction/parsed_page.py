"""A document with its body and layout: the one argument of every field and verdict rule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.layout.asides import Asides
from htmlparse_spiders.extraction.layout.landmarks import Layout
from htmlparse_spiders.extraction.layout.page_kind import Kind, page_kind
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import Site
from htmlparse_spiders.extraction.phrases import Phrases
from htmlparse_spiders.extraction.phrases.page_language import PageLanguage

T = TypeVar("T")


class Found(NamedTuple):
    """A field's value and where it came from."""

    value: Any
    rule: str
    raw: str = ""


@dataclass
class ParsedPage:
    document: Document
    body: Body
    overrides: Mapping[str, str] = field(default_factory=dict)
    """Raw values from the user's selectors, by field name."""
    settle: Callable[[str], Found | None] | None = None
    """Has the last word on the named field's value. A loader's processors come in here."""
    given: Mapping[str, str] = field(default_factory=dict)
    """Raw values that a loader put first, for what the page's own value cannot wait on."""
    is_body_given: bool = False
    """Whether a rule of the user's found the body."""

    found: dict[str, Found | None] = field(default_factory=dict, init=False)
    """The fields worked out so far, before a loader has its say."""
    known_bylines: dict[str, list[str]] = field(default_factory=dict, init=False)
    """The names in each byline read so far: many finders propose the same one."""
    _results: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False)

    def once(self, step: "Callable[[ParsedPage], T]") -> T:
        """The result of `step`, worked out once for all the rules that need it."""
        if step not in self._results:
            self._results[step] = step(self)
        return cast(T, self._results[step])

    @cached_property
    def site(self) -> Site:
        return Site(self.document)

    @cached_property
    def language(self) -> PageLanguage:
        return PageLanguage(self.document, self.body)

    @cached_property
    def phrases(self) -> Phrases:
        return self.language.phrases

    @cached_property
    def layout(self) -> Layout:
        title = self.given.get("title") or self.overrides.get("title")
        return Layout(self.document, self.body, self.site, self.phrases, title)

    @cached_property
    def asides(self) -> Asides:
        return Asides(self.layout)

    @cached_property
    def kind(self) -> Kind:
        return page_kind(self.layout)

    @cached_property
    def page_type(self) -> str:
        is_file = self.document.file_kind
        return self.given.get("page_type") or ("document" if is_file else self.kind.page_type)
