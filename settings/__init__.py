"""Our settings: the add-on for any Scrapy project, and this project's own."""
