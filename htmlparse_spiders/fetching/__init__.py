"""Fetching pages under time, size and address limits."""
