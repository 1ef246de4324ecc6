"""The item loader that fills `PrimaryContent`."""

from htmlparse_spiders.extraction.body import find_body, simplified_html
from htmlparse_spiders.extraction.fields import FIELDS
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.items.base_loader import DocumentLoader
from htmlparse_spiders.items.primary_content import PrimaryContent


class PrimaryContentLoader(DocumentLoader):
    default_item_class = PrimaryContent

    def populate(self) -> None:
        document = self.document
        body = find_body(document, only=self.context.get("body_elements", ()))
        piece = Piece(document, body, self.context.get("overrides", {}))
        values = {field.name: found.value for field in FIELDS if (found := field.find(piece))}
        self.add_value(None, values)
        if document.status is not None and not 200 <= document.status < 300:
            self.add_value("reason", f"The server answered with HTTP {document.status}.")
        elif not body.text:
            self.add_value("reason", "The page has no text of its own.")
        else:
            markup = simplified_html(
                document,
                body,
                headline=values.get("title"),
                author=values.get("author"),
                lead_image_url=values.get("image_url"),
            )
            self.add_value("simplified_html", markup)
            self.add_value("is_consumable", True)
            self.add_value("reason", f"The page has a body of {len(body.text)} characters.")
        self.add_value(None, {"page_type": body.page_type, "confidence": body.confidence})
