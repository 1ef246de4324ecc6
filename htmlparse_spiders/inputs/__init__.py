"""From what the user names to the pages to crawl."""
