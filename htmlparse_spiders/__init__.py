"""Turn lists of URLs, or saved HTML, into clean JSON."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from htmlparse_spiders.fetching.responses import page_from_response
    from htmlparse_spiders.offline import extract
    from htmlparse_spiders.settings.addon import Addon, ExtractionAddon

__version__ = "0.1.0"
__all__ = ["Addon", "ExtractionAddon", "extract", "page_from_response"]

# Imported on first use, so that `htmlparse --help` loads neither Scrapy nor numpy.
_MODULES = {
    "Addon": "settings.addon",
    "ExtractionAddon": "settings.addon",
    "extract": "offline",
    "page_from_response": "fetching.responses",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
