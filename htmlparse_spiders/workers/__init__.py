"""Extraction in worker processes, so that no page can stall or end a crawl."""
