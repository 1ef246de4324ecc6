"""Which loaders, and which of the user's rules, the settings give a page."""

from pkgutil import resolve_name

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.rules_file import read_rules
from htmlparse_spiders.options import Options
from htmlparse_spiders.support.bot_name import bot_name


class LoaderChoice:
    """Building one checks the settings, so that a mistake shows at start-up, not on each page."""

    def __init__(self, options: Options) -> None:
        agent = {"agent": bot_name(options.settings)} if options.settings else {}
        self._loaders = Loaders(**agent, **loader_paths(options))  # type: ignore[arg-type]
        self._sites = read_rules(options.rules) if options.rules else {}

    def for_page(self, page: Page) -> Loaders:
        return self._loaders.with_rules_for(page, self._sites)


def loader_paths(options: Options) -> dict[str, str]:
    """Of the user's own loaders, under the names that `Loaders` has for them."""
    paths = {"content": options.content_loader, "metadata": options.metadata_loader}
    return {kind: _loadable(kind, path) for kind, path in paths.items() if path}


def _loadable(kind: str, path: str) -> str:
    try:
        if path.startswith("__main__."):
            raise ImportError("workers cannot import the main script; move the class to a module")
        resolve_name(f"{path}.populate")
    except (ImportError, AttributeError, ValueError) as error:
        raise RunError(f"HTMLPARSE_{kind.upper()}_LOADER: cannot load {path}: {error}") from None
    return path
