"""A run's options. `declared.py` has each one, and every way of giving them follows from it."""

from htmlparse_spiders.options.declared import OPTIONS, RUN_OPTIONS, Options, options_of

__all__ = ["OPTIONS", "RUN_OPTIONS", "Options", "options_of"]
