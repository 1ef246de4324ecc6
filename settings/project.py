"""The Scrapy settings of this project, and of the `htmlparse` command."""

from htmlparse_spiders import __version__

BOT_NAME = "htmlparse-spiders"
SPIDER_MODULES = ["htmlparse_spiders.spiders"]
COMMANDS_MODULE = "htmlparse_spiders.commands"
ADDONS = {"htmlparse_spiders.Addon": 0}

USER_AGENT = f"htmlparse-spiders/{__version__} (a bot that extracts the text of pages)"
ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS = 100
CONCURRENT_REQUESTS_PER_DOMAIN = 4
COOKIES_ENABLED = False
# A slower refresh is a page that is meant to be read first.
METAREFRESH_MAXDELAY = 10

# Both listen on a port by default.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "INFO"
FEED_EXPORT_ENCODING = "utf-8"
