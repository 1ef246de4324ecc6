"""The Scrapy settings that a command's options stand for."""

from typing import Any

from scrapy.settings import Settings

from htmlparse_spiders.errors import UsageError
from htmlparse_spiders.options import OPTIONS, Options
from htmlparse_spiders.output.feed_options import feed
from htmlparse_spiders.settings.addon import add_components
from htmlparse_spiders.support.item_kinds import import_itemadapter_without

# Scrapy imports a component in order to learn that it is switched off.
_SLOW_TO_IMPORT = {
    "REMOTE_CONTROL_ENABLED": ("EXTENSIONS_BASE", "scrapy.extensions.remote_control.RemoteControl"),
    "TELNETCONSOLE_ENABLED": ("EXTENSIONS_BASE", "scrapy.extensions.telnet.TelnetConsole"),
    "COOKIES_ENABLED": (
        "DOWNLOADER_MIDDLEWARES_BASE",
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
    ),
}
# They cost every page, and only a setting, a user's component or the log would give them work.
_IDLE = {
    "DOWNLOADER_MIDDLEWARES_BASE": ("offsite", "httpauth", "downloadtimeout", "stats"),
    "SPIDER_MIDDLEWARES_BASE": ("depth", "metacopy"),
    "EXTENSIONS_BASE": ("corestats", "logcount", "logstats"),
}
_USERS_CODE = ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES")
"""Where an item of another kind than ours can come from."""


def scrapy_settings(options: Options, **own: Any) -> Settings:
    """The project's settings, then the command's `own`, then the user's."""
    settings = Settings()
    settings.setmodule("htmlparse_spiders.settings.project")
    settings.set("LOG_LEVEL", "INFO" if options.verbose else "ERROR")
    settings.set("SPIDER_MODULES", [])  # their imports would only slow the start
    if not options.verbose:
        settings.set("LOG_VERSIONS", [])  # so would looking these up
    settings.setdict(own)
    given = {key: v for name, v in options.given.items() if (key := OPTIONS[name].setting)}
    for name, value in (given | options.set).items():
        try:
            settings.set(name, value, priority="cmdline")
        except ValueError as error:
            raise UsageError(f"{name} takes a JSON object: {error}") from None
    for switch, (group, component) in _SLOW_TO_IMPORT.items():
        if not settings.getbool(switch):
            settings[group].pop(component, None)
    if not options.verbose and options.set.keys() <= {each.setting for each in OPTIONS.values()}:
        for group, modules in _IDLE.items():
            for path in [path for path in settings[group] if path.split(".")[2] in modules]:
                del settings[group][path]
    # The guard refuses these schemes, and their handlers are slow to import.
    add_components(settings, {"DOWNLOAD_HANDLERS": dict.fromkeys(("ftp", "ftps", "s3"))})
    if not any(map(settings.getdict, _USERS_CODE)) and len(settings.getdict("ADDONS")) == 1:
        import_itemadapter_without("pydantic")  # the mcp extra installs it
    return settings


def output_settings(options: Options, *, may_have_markdown: bool = True) -> Settings:
    """With the output as a feed."""
    settings = scrapy_settings(options)
    output = "-" if options.output is None else options.output
    if options.front_matter and not (Options.output_dir.value_in(settings) and may_have_markdown):
        raise UsageError("--front-matter needs --output-dir, and markdown among the --formats")
    exporters = settings.getwithbase("FEED_EXPORTERS")
    feeds = feed(output, exporters, overwrite=options.overwrite, keep=True)
    if "://" in output and not output.startswith("file:") and not options.overwrite:
        raise UsageError(f"{output} may already hold results; pass --overwrite to write there")
    settings["FEEDS"].update(feeds, priority="cmdline")
    return settings


def crawl_settings(options: Options) -> Settings:
    return output_settings(options, may_have_markdown="markdown" in options.formats)
