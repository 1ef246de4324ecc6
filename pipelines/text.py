"""Text, word count and reading time."""

from typing import Any

from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from htmlparse_spiders.formats import reading_time
from htmlparse_spiders.items import Page


class TextPipeline:
    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        if metadata := item.metadata:
            words = metadata.text.split()
            metadata.text = " ".join(words)
            metadata.word_count = len(words)
            metadata.reading_time_min = reading_time(len(words))
        if (content := item.content) and content.simplified_html and "details" in item.formats:
            content.text = plain_text(content.simplified_html)
            content.word_count = count_words(content.text)
            content.reading_time_min = reading_time(content.word_count)
        return item
