"""The output formats: one module for each, and one key in `record.py`."""

from htmlparse_spiders.formats.table import FORMATS, read_formats, value_of
from htmlparse_spiders.items.page import DEFAULT_FORMATS

__all__ = ["DEFAULT_FORMATS", "FORMATS", "read_formats", "value_of"]
