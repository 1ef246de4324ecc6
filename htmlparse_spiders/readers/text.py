"""Plain text and Markdown."""

import re

from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import Reader
from htmlparse_spiders.readers.sniffing import is_text, other_than_html

# XML and JSON, which some servers call plain text.
_DATA = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml|<(?:rss|feed|urlset|sitemapindex|svg)\b|(?:\[\s*+)?\{\s*+\")"
)


class TextReader(Reader):
    media_types: tuple[str, ...] = ("text/plain",)
    endings: tuple[str, ...] = (".txt",)

    def tree(self, page: Page) -> Tree:
        from htmlparse_spiders.readers.text_trees import text_of, text_tree

        return text_tree(text_of(page))

    def takes_typed(self, content: bytes) -> bool:
        return is_text(content) and not _DATA.match(content)

    def takes_untyped(self, content: bytes) -> bool:
        has_words = len(content[:4096].split(None, 1)) > 1 and not other_than_html(content)
        return has_words and self.takes_typed(content)


class MarkdownReader(TextReader):
    media_types = ("text/markdown", "text/x-markdown", "text/plain")
    endings = (".md", ".markdown")

    def tree(self, page: Page) -> Tree:
        from htmlparse_spiders.readers.markdown_trees import markdown_tree
        from htmlparse_spiders.readers.text_trees import text_of

        return markdown_tree(text_of(page))
