"""What both item loaders share."""

from typing import TYPE_CHECKING, Any

from itemloaders import ItemLoader

from htmlparse_spiders.extraction.page.document import Document

if TYPE_CHECKING:
    from parsel import Selector


def first(values: list[Any]) -> Any:
    """The output processor of a field that has one value."""
    return next((value for value in values if value != ""), None)


class DocumentLoader(ItemLoader):
    """An item loader over a parsed page. `add_css` and `add_xpath` work as in any other."""

    default_output_processor = staticmethod(first)

    def __init__(self, *, document: Document, **arguments: Any) -> None:
        self.document = document
        super().__init__(document=document, **arguments)

    @property
    def selector(self) -> "Selector":
        return self.document.selector if self._selector is None else self._selector

    @selector.setter
    def selector(self, selector: "Selector | None") -> None:
        self._selector = selector

    def populate(self) -> None:
        """Add the values that the page gives. Override it to add or replace some."""
        raise NotImplementedError
