"""Runs that repeat: what they remember, what has changed, and what only stands in for a page."""
