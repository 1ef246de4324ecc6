"""The functions that users call from Python. Import them from `htmlparse_spiders` itself."""
