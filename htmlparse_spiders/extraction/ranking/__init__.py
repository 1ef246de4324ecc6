"""Choosing among a field's candidates with a small learned ranker."""
