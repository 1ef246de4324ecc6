"""The settings of our own spiders, which hold in any project that runs one."""

import logging

from scrapy import version_info
from scrapy.http import Headers
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings
from scrapy.utils.python import to_bytes

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.guard import GUARDED_HANDLER
from htmlparse_spiders.fetching.login_files import read_headers
from htmlparse_spiders.fetching.logins import SECRET_NAME
from htmlparse_spiders.fetching.responses import header_text
from htmlparse_spiders.options import Options
from htmlparse_spiders.settings import project
from htmlparse_spiders.settings.addon import add_components
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.support.extras import require_extra

logger = logging.getLogger(__name__)

FRONTIER = "htmlparse_spiders.runs.frontier.Frontier"
MAX_ACTIVE_SIZE = (
    "RESPONSE_MAX_ACTIVE_SIZE" if version_info >= (2, 20) else "SCRAPER_SLOT_MAX_ACTIVE_SIZE"
)
"""The name of the setting that limits the bytes of the responses in hand."""

# They would disturb another project's spiders, so the add-ons leave them out.
_COMPONENTS: Components = {
    "ADDONS": {"htmlparse_spiders.Addon": 0},
    "DOWNLOADER_MIDDLEWARES": {
        "htmlparse_spiders.inputs.local_pages.LocalPagesMiddleware": -1,
        "htmlparse_spiders.fetching.retries.PlainHttpMiddleware": 555,
        "htmlparse_spiders.changes.conditional.ConditionalMiddleware": 570,
        "htmlparse_spiders.fetching.cookies.RedirectCookiesMiddleware": 710,
        "htmlparse_spiders.rendering.middleware.RenderMiddleware": 960,
    },
    "SPIDER_MIDDLEWARES": {
        # An answer that is not 2xx has a record too, and often a verdict.
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
        "htmlparse_spiders.spiders.faults.FaultsMiddleware": -1,
        "htmlparse_spiders.spiders.breaks.BreaksMiddleware": 10_000,
    },
    "ITEM_PIPELINES": {
        "htmlparse_spiders.pipelines.intake.IntakePipeline": -2,
        "htmlparse_spiders.pipelines.rendering.RenderingPipeline": 150,
        "htmlparse_spiders.pipelines.undated.UndatedPipeline": 170,
        "htmlparse_spiders.pipelines.joining.JoiningPipeline": 170,
        "htmlparse_spiders.pipelines.links.LinksPipeline": 180,
        "htmlparse_spiders.pipelines.changes.ChangesPipeline": 200,
    },
    "EXTENSIONS": {
        "scrapy.extensions.feedexport.FeedExporter": None,
        "htmlparse_spiders.output.feeds.StrictFeedExporter": 0,
    },
    "FEED_STORAGES": dict.fromkeys(
        ("", "file"), "htmlparse_spiders.output.feeds.LockedFileStorage"
    ),
}

_WARC: Components = {"EXTENSIONS": {"htmlparse_spiders.archives.keeping.WarcKeeper": -1}}

# Ours takes the place that the project gives Scrapy's, and is off if that one is.
_REPLACEMENTS = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": (
        "htmlparse_spiders.fetching.robots.RobotsMiddleware"
    ),
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": (
        "htmlparse_spiders.fetching.retries.RetryMiddleware"
    ),
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": (
        "htmlparse_spiders.fetching.redirects.LocationMiddleware"
    ),
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": (
        "htmlparse_spiders.fetching.redirects.RefreshMiddleware"
    ),
}
_USER_INFO = "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware"

_PROJECT_ONLY = ("BOT_NAME", "SPIDER_MODULES", "COMMANDS_MODULE", "ADDONS", "LOG_LEVEL")
_DEFAULTS = {
    **{
        name: value
        for name, value in vars(project).items()
        if name.isupper() and name not in _PROJECT_ONLY
    },
    # Scrapy starts this many tasks for every response, and ours give one page each.
    "CONCURRENT_ITEMS": 1,
    # Scrapy's 5 MB would stop all downloads while two large pages are extracted.
    MAX_ACTIVE_SIZE: 64 * 1024 * 1024,
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,  # or a refused answer brings a warning
    "EVENT_LOOP_LAG_THRESHOLD": 0,  # it would wake an idle server ten times a second
    "URLLENGTH_LIMIT": 0,  # we have a limit of our own, which gives a record
    "WARN_ON_GENERATOR_RETURN_VALUE": False,  # it reads each callback's source
    "RETRY_PRIORITY_ADJUST": 0,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",  # the record says so
}

_OWN_QUEUES = "the frontier keeps its own queues, by host"
_OWN_HANDLER = "the address guard makes the connections"
_CANNOT_HONOUR = {
    "JOBDIR": "it loses URLs when a crawl is killed; use -a resume=true (--resume)",
    "DUPEFILTER_CLASS": "a filter would drop inputs that lead to one page, and each needs a record",
    "SCHEDULER_PRIORITY_QUEUE": _OWN_QUEUES,
    "SCHEDULER_MEMORY_QUEUE": _OWN_QUEUES,
    "SCHEDULER_DISK_QUEUE": _OWN_QUEUES,
    "SCHEDULER_START_MEMORY_QUEUE": _OWN_QUEUES,
    "SCHEDULER_START_DISK_QUEUE": _OWN_QUEUES,
    "CONCURRENT_REQUESTS_PER_IP": "limits are for each host; use CONCURRENT_REQUESTS_PER_DOMAIN",
    "ROBOTSTXT_PARSER": "robots.txt is always read with Protego",
    "DOWNLOAD_FAIL_ON_DATALOSS": "a page that was cut short is always a failure",
    "DOWNLOADER_CLIENTCONTEXTFACTORY": _OWN_HANDLER,
    "TWISTED_DNS_RESOLVER": _OWN_HANDLER,
    "DNS_RESOLVER": _OWN_HANDLER,
}


def prepare_settings(settings: BaseSettings, scheduler: str, components: Components) -> None:
    _refuse_what_cannot_be_honoured(settings, scheduler)
    settings.setdict(_DEFAULTS, priority="addon")
    settings.set("SCHEDULER", scheduler, priority=settings.maxpriority())
    add_components(settings, components)
    add_components(settings, _COMPONENTS)
    if warc := Options.warc.value_in(settings):
        require_extra("warc", "fastwarc")
        if not warc.lower().endswith((".warc", ".warc.gz")):
            raise RunError(f"cannot keep answers in {warc}: end its name in .warc.gz or .warc")
        add_components(settings, _WARC)
    middlewares = settings["DOWNLOADER_MIDDLEWARES"]
    usual = default_settings.DOWNLOADER_MIDDLEWARES_BASE
    for theirs, ours in _REPLACEMENTS.items():
        place = middlewares[theirs] if theirs in middlewares else usual[theirs]
        add_components(settings, {"DOWNLOADER_MIDDLEWARES": {ours: place}})
        middlewares.set(theirs, None, priority="cmdline")
    # Our handler sends a URL's credentials itself.
    if _USER_INFO in usual:
        add_components(settings, {"DOWNLOADER_MIDDLEWARES": {_USER_INFO: None}})
    _use_guarded_handler(settings["DOWNLOAD_HANDLERS"])
    _confine_secret_headers(settings)


def _confine_secret_headers(settings: BaseSettings) -> None:
    """Scrapy would add them to every request, wherever a site had led it."""
    defaults = settings.getdict("DEFAULT_REQUEST_HEADERS")
    if secret := {k: v for k, v in defaults.items() if v and SECRET_NAME.match(to_bytes(k))}:
        given = Options.header.value_in(settings)
        named = {name.lower() for name, _ in read_headers(given)}
        pairs = header_text(Headers(secret)).items()
        moved = [f"{name}: {value}" for name, value in pairs if name not in named]
        priority = settings.maxpriority()
        settings.set("HTMLPARSE_HEADERS", [*given, *moved], priority)
        settings.set("DEFAULT_REQUEST_HEADERS", defaults | dict.fromkeys(secret), priority)


def _refuse_what_cannot_be_honoured(settings: BaseSettings, scheduler: str) -> None:
    if settings["SCHEDULER"] not in (default_settings.SCHEDULER, scheduler):
        raise RunError(f"SCHEDULER cannot be used with this spider: {_OWN_QUEUES}")
    for name, cause in _CANNOT_HONOUR.items():
        if not settings.getpriority(name):
            continue
        usual = getattr(default_settings, name, None)
        if isinstance(usual, bool):
            differs = settings.getbool(name) != usual
        else:
            differs = settings[name] not in (usual, None, "", 0, "0")
        if differs:
            raise RunError(f"{name} cannot be used with this spider: {cause}")


def _use_guarded_handler(handlers: BaseSettings) -> None:
    """A project's handler is for its own spiders. One named for this run is refused instead."""
    for scheme in ("http", "https"):
        is_projects = handlers.getpriority(scheme) == SETTINGS_PRIORITIES["project"]
        if is_projects and handlers[scheme] not in (None, GUARDED_HANDLER):
            logger.info("This spider fetches %s with its own handler, for the guard", scheme)
            handlers.set(scheme, GUARDED_HANDLER, priority="spider")
