"""Which of a page's links a crawl follows."""
