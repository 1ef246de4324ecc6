"""The verdicts on a page: what it is, and whether it can be read."""
