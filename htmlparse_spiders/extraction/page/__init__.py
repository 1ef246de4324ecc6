"""A parsed page: its tree, its URLs, the data that it declares, and its site."""
