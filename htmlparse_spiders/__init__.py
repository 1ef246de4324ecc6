"""Turn lists of URLs, or saved HTML, into clean JSON.

>>> import htmlparse_spiders
>>> htmlparse_spiders.extract("<title>Tides</title>")["html_parser"]["title"]
'Tides'
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from htmlparse_spiders.support import platforms

# Git on Windows checks the package's links out as text files, and then no part of it can load.
if not platforms.is_unix() and Path(__file__).with_name("items").is_file():
    raise SystemExit(f"error: {platforms.USE_WSL}")

__version__ = "0.2.0"
# Without the names that need an extra, so that `import *` works in any installation.
__all__ = [
    "Addon",
    "ExtractionAddon",
    "RecordDict",
    "RunError",
    "acrawl",
    "crawl",
    "extract",
    "page_from_response",
]

# Imported on first use, so that `htmlparse --help` loads neither Scrapy nor numpy.
_MODULES = {
    "Addon": "settings.addon",
    "ExtractionAddon": "settings.addon",
    "RecordDict": "record_types",
    "RunError": "errors",
    "acrawl": "python_api.crawl",
    "crawl": "python_api.crawl",
    "extract": "python_api.extract",
    "extract_batch": "python_api.batches",
    "page_from_response": "fetching.responses",
    "parquet_schema": "python_api.batches",
    "read_warc": "python_api.batches",
}

if TYPE_CHECKING:
    from htmlparse_spiders.errors import RunError
    from htmlparse_spiders.fetching.responses import page_from_response
    from htmlparse_spiders.python_api.batches import extract_batch as extract_batch
    from htmlparse_spiders.python_api.batches import parquet_schema as parquet_schema
    from htmlparse_spiders.python_api.batches import read_warc as read_warc
    from htmlparse_spiders.python_api.crawl import acrawl, crawl
    from htmlparse_spiders.python_api.extract import extract
    from htmlparse_spiders.record_types import RecordDict
    from htmlparse_spiders.settings.addon import Addon, ExtractionAddon
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        try:
            return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        except ImportError:
            platforms.require_unix()
            raise

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
