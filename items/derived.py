"""Forms of a page's body, such as its Markdown, that a worker makes ahead of the pipelines."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


class Derived:
    """Results by function and input, so none is used for a body that a pipeline has changed."""

    def __init__(self) -> None:
        self._results: dict[tuple[object, str], Any] = {}

    def of(self, function: Callable[[str], T], text: str) -> T:
        if (function, text) not in self._results:
            self._results[function, text] = function(text)
        result: T = self._results[function, text]
        return result


def derive_ahead(body: str | None, formats: tuple[str, ...]) -> Derived:
    """There are many workers and one main process, which would otherwise limit a large machine."""
    derived = Derived()
    if not body:
        return derived
    with suppress(Exception):  # the pipeline meets it again, and makes it the page's error
        if "markdown" in formats:
            from htmlparse_spiders.extraction.writing.markdown import to_markdown

            derived.of(to_markdown, body)
        if "details" in formats:
            from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text

            derived.of(count_words, derived.of(plain_text, body))
    return derived
