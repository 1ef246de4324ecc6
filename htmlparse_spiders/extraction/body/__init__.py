"""Which of a page's blocks are its body."""

from htmlparse_spiders.extraction.body.finder import Body, find_body
from htmlparse_spiders.extraction.body.outline import Block

__all__ = ["Block", "Body", "find_body"]
