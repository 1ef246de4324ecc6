"""Small parts that know nothing of pages."""
