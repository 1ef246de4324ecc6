"""Our settings: the add-ons for any Scrapy project, our spiders', and this project's own."""

from htmlparse_spiders.support.platforms import require_unix

require_unix()  # every crawl that Scrapy starts comes this way
