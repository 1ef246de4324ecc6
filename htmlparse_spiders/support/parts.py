"""How a component finds what a spider has made for it, whoever's spider is running."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

T = TypeVar("T")


class Part(Generic[T]):
    """Something that a run may have. It is kept on the crawler, and lasts as long."""

    def __init__(self, name: str) -> None:
        self._key = f"htmlparse_{name}"

    def give(self, crawler: "Crawler", part: T | None) -> None:
        vars(crawler)[self._key] = part

    def of(self, crawler: "Crawler") -> T | None:
        return vars(crawler).get(self._key)

    def made_once(self, crawler: "Crawler", make: Callable[[], T]) -> T:
        if (part := self.of(crawler)) is None:
            self.give(crawler, part := make())
        return part
