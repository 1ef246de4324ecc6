"""The names of XML elements, whatever their namespace."""

from functools import lru_cache


@lru_cache(maxsize=256)
def local_name(tag: object) -> str:
    """A prefix that was never declared goes too. A comment or an entity has no name."""
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""
