"""Our settings: the add-ons for any Scrapy project, our spiders', and this project's own."""
