"""A workbook's cells that show one thing and hold another."""

import re
from contextlib import suppress

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.fetching.urls import fetchable, has_scheme, looks_like_url


class Labelled(str):
    """The string counts in the URL column, and its label in any other."""

    label: str


class Link(Labelled):
    """A link's target."""

    @classmethod
    def or_label(cls, target: str, label: str) -> str:
        """The label alone, if the target is not on the web or the label spells it already."""
        target, label = target.strip(), label.strip()
        if not looks_like_url(target) or label == target or _spells(label, target):
            return label
        link = cls(target)
        link.label = label
        return link


class Formula(Labelled):
    """One that could not be worked out."""

    def __init__(self, text: str) -> None:
        self.label = text
        self.builds_a_link = bool(re.search(r'HYPERLINK\(|"https?://', text, re.IGNORECASE))


def shown(cell: str) -> str:
    return cell.label if isinstance(cell, Labelled) else cell


def holds_url(cell: str) -> bool:
    return cell.builds_a_link if isinstance(cell, Formula) else looks_like_url(cell)


def _spells(label: str, target: str) -> bool:
    """Excel links what is typed, and adds a scheme or a slash. A row's key is what was typed."""
    with suppress(PageError):
        typed, linked = fetchable(label), fetchable(target)
        if not has_scheme(label):
            typed.protocol = linked.protocol
        return typed.href == linked.href
    return False
