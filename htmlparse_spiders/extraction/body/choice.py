"""A page while its body is being chosen: the one argument of every rule."""

from dataclasses import dataclass

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array


@dataclass(slots=True)
class Choice:
    outline: Outline
    features: Features
    tables: dict[int, int]
    """For each node inside a table of data, that table's node."""
    page_type: str
    chances: Array
    """Each block's chance of being body. The rules before the cut change it."""
    kept: Array
    """Which blocks are body so far. The rules after the cut change it."""
