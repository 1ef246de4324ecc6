"""The page's main content: finding it, and writing it as simplified HTML."""

from htmlparse_spiders.extraction.body.finder import Body, find_body
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.body.simplify import sanitized_html, simplified_html

__all__ = ["Block", "Body", "find_body", "sanitized_html", "simplified_html"]
