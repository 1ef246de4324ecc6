"""Which loaders, and which of the user's rules, the settings give a page."""

import tomllib
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ada_url import URL
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.page.site_rules import SiteRules, compile_rules, rules_for
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.loading import Loaders


class LoaderChoice:
    """Building one checks the settings, so that a mistake shows at start-up, not on each page."""

    def __init__(self, settings: BaseSettings) -> None:
        self._loaders = Loaders(**loader_paths(settings))  # type: ignore[arg-type]
        path = settings["HTMLPARSE_RULES"]
        self._sites = _read_rules(Path(path)) if path else {}

    def for_page(self, page: Page) -> Loaders:
        if not self._sites:
            return self._loaders
        url = page.fetch.final_url if page.fetch else page.url or page.base_url or ""
        host = URL(url).hostname if URL.can_parse(url) else ""
        return replace(self._loaders, rules=rules_for(self._sites, host))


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


def _read_rules(path: Path) -> dict[str, SiteRules]:
    try:
        return compile_rules(read_rules_file(path))
    except ValueError as error:
        raise RunError(f"{path}: {error}") from None


def read_rules_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise RunError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise RunError(f"{path}: {error}") from None
