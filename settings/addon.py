"""The one line that gives a Scrapy project the guard and the pipelines."""

import math

from ada_url import URL
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.settings.defaults import COMPONENTS, LIMITS, OWN_SETTINGS, Components

_ASYNCIO_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
_POSITIVE = (
    "DOWNLOAD_TIMEOUT",
    "CONCURRENT_REQUESTS_PER_DOMAIN",
    "HTMLPARSE_EXTRACTION_TIMEOUT",
    "HTMLPARSE_WORKER_MEMORY",
    "HTMLPARSE_QUEUE_LEASE",
    "HTMLPARSE_RENDER_TIMEOUT",
    "HTMLPARSE_RENDER_MAXSIZE",
    "HTMLPARSE_RENDER_PAGES",
    "HTMLPARSE_MAX_CALLS",
    "HTMLPARSE_JOB_SECONDS",
)
_NOT_NEGATIVE = (
    "DOWNLOAD_MAXSIZE",
    "CONCURRENT_REQUESTS",
    "DOWNLOAD_DELAY",
    "RETRY_TIMES",
    "HTMLPARSE_MAX_RETRY_AFTER",
    "HTMLPARSE_WORKERS",
    "HTMLPARSE_SPARE_WORKERS",
)


class Addon:
    """ADDONS = {"htmlparse_spiders.Addon": 0}"""

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(LIMITS | OWN_SETTINGS, priority="addon")
        add_components(settings, COMPONENTS)
        _check(settings)


def add_components(settings: BaseSettings, components: Components) -> None:
    """Beside the project's own, whose choices stand."""
    for name, entries in components.items():
        for key, value in entries.items():
            if key not in settings[name]:
                # Without a reactor, Scrapy sets its own handlers above an add-on's priority.
                settings[name].set(key, value, priority="spider")


def _check(settings: BaseSettings) -> None:
    has_reactor = settings.getbool("TWISTED_REACTOR_ENABLED")
    if has_reactor and settings["TWISTED_REACTOR"] != _ASYNCIO_REACTOR:
        raise RunError(f"the address guard needs TWISTED_REACTOR = {_ASYNCIO_REACTOR!r}")
    for name in (*_POSITIVE, *_NOT_NEGATIVE):
        try:
            number = settings.getfloat(name)
        except (ValueError, TypeError):
            number = math.nan
        if not 0 <= number < math.inf or (name in _POSITIVE and not number):
            raise RunError(f"{name} must be a positive number, not {settings[name]!r}")
    proxy = settings["HTMLPARSE_PROXY"]
    if proxy and not (URL.can_parse(proxy) and proxy.startswith(("http://", "https://"))):
        raise RunError("HTMLPARSE_PROXY must look like http://user:password@host:port")
