"""Text, word count and reading time."""

import math
from typing import Any

from htmlparse_spiders.items import Page

WORDS_A_MINUTE = 200


class TextPipeline:
    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        if metadata := item.metadata:
            words = metadata.text.split()
            metadata.text = " ".join(words)
            metadata.word_count = len(words)
            metadata.reading_time_min = max(1, math.ceil(len(words) / WORDS_A_MINUTE))
        if (content := item.content) and content.simplified_html and "details" in item.formats:
            from htmlparse_spiders.extraction.reading import count_words, plain_text

            content.text = plain_text(content.simplified_html)
            content.word_count = count_words(content.text)
            content.reading_time_min = max(1, math.ceil(content.word_count / WORDS_A_MINUTE))
        return item
