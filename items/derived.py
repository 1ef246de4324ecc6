"""Forms of a page's text, such as its Markdown, that a worker makes ahead of the pipelines.

There are many workers and one main process, which would otherwise limit a large machine.
"""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Derived:
    """It keeps each under its input, so none is used for a text that a pipeline has changed."""

    def __init__(self) -> None:
        self._results: dict[tuple[str, str], Any] = {}

    def markdown(self, body: str) -> str:
        return self._once(_markdown, body)

    def plain_text(self, body: str) -> tuple[str, int]:
        """With its number of words."""
        return self._once(_plain_text, body)

    def collapsed(self, text: str) -> tuple[str, int]:
        """With one space between its tokens, and their number."""
        return self._once(_collapsed, text)

    def _once(self, make: Callable[[str], T], text: str) -> T:
        if (key := (make.__name__, text)) not in self._results:
            self._results[key] = make(text)
        result: T = self._results[key]
        return result


# These import late, so that a main process which only receives the results never does.
def _markdown(body: str) -> str:
    from htmlparse_spiders.extraction.writing.markdown import to_markdown

    return to_markdown(body)


def _plain_text(body: str) -> tuple[str, int]:
    from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text

    return (text := plain_text(body)), count_words(text)


def _collapsed(text: str) -> tuple[str, int]:
    collapsed = " ".join(tokens := text.split())
    return text if collapsed == text else collapsed, len(tokens)  # one object is pickled once
