"""WARC files: reading their answers as pages, and keeping a crawl's answers in one."""
