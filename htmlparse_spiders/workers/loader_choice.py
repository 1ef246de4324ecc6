"""Which loaders the settings name."""

from pkgutil import resolve_name

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.options import Options
from htmlparse_spiders.support.bot_name import bot_name


def loaders_of(options: Options) -> Loaders:
    """It checks the settings, so that a mistake shows at start-up, not on each page."""
    agent = {"agent": bot_name(options.settings)} if options.settings else {}
    return Loaders(**agent, **loader_paths(options))  # type: ignore[arg-type]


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
