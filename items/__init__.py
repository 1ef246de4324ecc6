"""The items that a page passes through the pipelines as."""

from htmlparse_spiders.items.answer import Fetch
from htmlparse_spiders.items.metadata import Metadata
from htmlparse_spiders.items.page import Page
from htmlparse_spiders.items.primary_content import PrimaryContent

__all__ = ["Fetch", "Metadata", "Page", "PrimaryContent"]
