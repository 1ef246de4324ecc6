"""The add-ons: one line gives a Scrapy project our pipelines, with the guard or without."""

import math
from collections.abc import Container

from ada_url import URL
from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.addresses import AddressPolicy
from htmlparse_spiders.output.standard_output import finish_short_writes
from htmlparse_spiders.settings.defaults import EXTRACTION, GUARD, LIMITS, OWN_SETTINGS, Components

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
    "HTMLPARSE_MAX_CRAWL_DELAY",
    "HTMLPARSE_WORKERS",
    "HTMLPARSE_SPARE_WORKERS",
)


class ExtractionAddon:
    """The pipelines and the exporters: ADDONS = {"htmlparse_spiders.ExtractionAddon": 0}

    >>> from scrapy.settings import Settings
    >>> ExtractionAddon().update_settings(settings := Settings())
    >>> "parquet" in settings["FEED_EXPORTERS"]
    True
    """

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(OWN_SETTINGS, priority="addon")
        add_components(settings, EXTRACTION)
        _check_reactor(settings)
        _check_numbers(settings, OWN_SETTINGS)
        finish_short_writes()  # before a feed takes standard output


class Addon(ExtractionAddon):
    """Those, the address guard and the limits: ADDONS = {"htmlparse_spiders.Addon": 0}

    >>> from scrapy.settings import Settings
    >>> Addon().update_settings(settings := Settings())
    >>> settings["DOWNLOAD_TIMEOUT"]
    8
    """

    def update_settings(self, settings: BaseSettings) -> None:
        super().update_settings(settings)
        settings.setdict(LIMITS, priority="addon")
        add_components(settings, GUARD)
        _check_numbers(settings, {*_POSITIVE, *_NOT_NEGATIVE}.difference(OWN_SETTINGS))
        _check_proxy(settings)
        AddressPolicy(settings.getlist("HTMLPARSE_ALLOW_NETWORKS"))  # it refuses a bad one


def add_components(settings: BaseSettings, components: Components) -> None:
    """Beside the project's own, whose choices stand, by import path or by class."""
    for name, entries in components.items():
        named = {key if isinstance(key, str) else global_object_name(key) for key in settings[name]}
        for key, value in entries.items():
            if key not in named:
                # Without a reactor, Scrapy sets its own handlers above an add-on's priority.
                settings[name].set(key, value, priority="spider")


def _check_reactor(settings: BaseSettings) -> None:
    has_reactor = settings.getbool("TWISTED_REACTOR_ENABLED")
    if has_reactor and settings["TWISTED_REACTOR"] != _ASYNCIO_REACTOR:
        raise RunError(f"htmlparse needs TWISTED_REACTOR = {_ASYNCIO_REACTOR!r}")


def _check_numbers(settings: BaseSettings, among: Container[str]) -> None:
    for name in (name for name in (*_POSITIVE, *_NOT_NEGATIVE) if name in among):
        try:
            number = settings.getfloat(name)
        except (ValueError, TypeError):
            number = math.nan
        if not 0 <= number < math.inf or (name in _POSITIVE and not number):
            raise RunError(f"{name} must be a positive number, not {settings[name]!r}")


def _check_proxy(settings: BaseSettings) -> None:
    proxy = settings["HTMLPARSE_PROXY"]
    if proxy and not (URL.can_parse(proxy) and proxy.startswith(("http://", "https://"))):
        raise RunError("HTMLPARSE_PROXY must look like http://user:password@host:port")
