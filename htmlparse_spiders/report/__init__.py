"""One page about a crawl."""
