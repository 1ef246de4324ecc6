"""Text, word count, reading time and hash."""

import unicodedata
from hashlib import sha256
from typing import Any

from htmlparse_spiders.formats.text import body_text, collapsed, reading_time
from htmlparse_spiders.items import Page


class TextPipeline:
    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        convert = item.results.conversions.of
        if metadata := item.metadata:
            metadata.text, metadata.word_count = convert(collapsed, metadata.text)
            metadata.reading_time_min = reading_time(metadata.word_count)
        if (content := item.content) and content.simplified_html and "details" in item.formats:
            content.text, content.word_count = convert(body_text, content.simplified_html)
            content.reading_time_min = reading_time(content.word_count)
            content.content_hash = _content_hash(content.text)
        return item


def _content_hash(text: str) -> str | None:
    """Users keep these to find duplicates, so the recipe must not change."""
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return sha256(" ".join(words).encode(errors="replace")).hexdigest() if words else None
