"""itemadapter imports the library of every kind of item that is installed, which is slow."""

import sys
from importlib import import_module


def import_itemadapter_without(*libraries: str) -> None:
    """For a process that makes no items of their kinds. They can still be imported afterwards."""
    unused = dict.fromkeys(set(libraries).difference(sys.modules))
    sys.modules.update(unused)  # type: ignore[arg-type]
    import_module("itemadapter")
    for name in unused:
        del sys.modules[name]
