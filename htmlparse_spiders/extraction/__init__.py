"""A page in, values out: no I/O and no Scrapy."""
