"""What the console's link preview says of a page."""

from htmlparse_spiders.extraction.page.strings import plain
from htmlparse_spiders.items.record import Record


def link_preview(record: Record) -> dict[str, str | None]:
    """html_parser keeps values as they were written, with any tags and entities left in them."""
    page, content = record["html_parser"], record.parse_data["primaryContent"] or {}
    cards = page.get("opengraph", {}), page.get("twitter", {})

    def declared(key: str) -> str:
        return next((card[key] for card in cards if card.get(key)), "")

    return {
        "site": plain(declared("site_name")) or content.get("publisher"),
        "title": plain(declared("title")) or content.get("title") or plain(page.get("title") or ""),
        "description": plain(declared("description") or page.get("description") or ""),
        "image": declared("image") or (content.get("primaryImage") or {}).get("url"),
    }
