"""The item loader that fills `PrimaryContent`."""

from htmlparse_spiders.items.base_loader import DocumentLoader
from htmlparse_spiders.items.primary_content import PrimaryContent


class PrimaryContentLoader(DocumentLoader):
    default_item_class = PrimaryContent

    def populate(self) -> None:
        self.add_value("title", self.document.title)
