"""The add-ons: one line gives a Scrapy project our pipelines, with the guard or without."""

from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import OPTIONS
from htmlparse_spiders.output.standard_output import finish_short_writes
from htmlparse_spiders.settings.defaults import EXTRACTION, GUARD, Components

_ASYNCIO_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"


class ExtractionAddon:
    """The pipelines and the exporters: ADDONS = {"htmlparse_spiders.ExtractionAddon": 0}

    >>> from scrapy.settings import Settings
    >>> ExtractionAddon().update_settings(settings := Settings())
    >>> "parquet" in settings["FEED_EXPORTERS"]
    True
    """

    def update_settings(self, settings: BaseSettings) -> None:
        _set_and_check(settings, ours=True)
        add_components(settings, EXTRACTION)
        _check_reactor(settings)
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
        _set_and_check(settings, ours=False)
        # Proxy variables in the environment would take every request past the address guard.
        settings.set("HTTPPROXY_ENABLED", False, priority="addon")
        add_components(settings, GUARD)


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


def _set_and_check(settings: BaseSettings, *, ours: bool) -> None:
    """The declared settings that are ours, or those that are Scrapy's."""
    for option in OPTIONS.values():
        if option.setting and option.setting.startswith("HTMLPARSE_") == ours:
            if option.default is not None:
                settings.set(option.setting, option.value_in(None), priority="addon")
            option.value_in(settings)
