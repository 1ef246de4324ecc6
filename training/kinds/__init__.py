"""The model of a page's kind: its pages, and its fitting."""
