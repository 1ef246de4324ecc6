"""Which loaders, and which of the user's rules, the settings give a page."""

from pkgutil import resolve_name

from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.rules_file import read_rules


class LoaderChoice:
    """Building one checks the settings, so that a mistake shows at start-up, not on each page."""

    def __init__(self, settings: BaseSettings) -> None:
        self._loaders = Loaders(**loader_paths(settings))  # type: ignore[arg-type]
        path = settings["HTMLPARSE_RULES"]
        self._sites = read_rules(path) if path else {}

    def for_page(self, page: Page) -> Loaders:
        return self._loaders.with_rules_for(page, self._sites)


def loader_paths(settings: BaseSettings) -> dict[str, str]:
    """Of the user's own loaders, under the names that `Loaders` has for them."""
    kinds = ("content", "metadata")
    paths = {kind: _class_path(settings, f"HTMLPARSE_{kind.upper()}_LOADER") for kind in kinds}
    return {kind: path for kind, path in paths.items() if path}


def _class_path(settings: BaseSettings, name: str) -> str | None:
    if not (path := settings[name]):
        return None
    if isinstance(path, type):
        path = f"{path.__module__}.{path.__qualname__}"
    try:
        if path.startswith("__main__."):
            raise ImportError("workers cannot import the main script; move the class to a module")
        resolve_name(f"{path}.populate")
    except (ImportError, AttributeError, ValueError) as error:
        raise RunError(f"{name}: cannot load {path}: {error}") from None
    return str(path)
