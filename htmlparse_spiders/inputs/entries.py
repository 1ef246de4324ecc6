"""What a sitemap or a feed says of one page."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from htmlparse_spiders.extraction.page.tree import collapse, parse_markup, unescape
from htmlparse_spiders.inputs.feed_dates import entry_period
from htmlparse_spiders.items.answer import timestamp

_MAX_TEXT = 1000
_MAX_NAMES = 50
_MARKUP = re.compile(r"</[a-z]\w*>|<br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
# RSS asks for "ann@example.com (Ann Lee)".
_MAILBOX = re.compile(r"<?[^\s@<]+@[^\s@>]+>?")


@dataclass
class Entry:
    via: str = "feed"
    is_sitemap: bool = False
    is_next: bool = False
    """It is the feed's own next page."""
    url: str = ""
    link_rank: int = 0
    """Of several links, the one that is surest to be the HTML page wins."""
    latest: datetime | None = None
    """The last moment that any of its dates could mean."""
    modified: datetime | None = None
    """The same, of its dates of modification. Only these say that it has not been corrected."""
    published: datetime | None = None
    title: str = ""
    authors: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def is_older_than(self, moment: datetime | None) -> bool:
        return bool(moment and self.latest and self.latest < moment)

    def note_link(self, link: str, rank: int) -> None:
        if link and rank > self.link_rank:
            self.url, self.link_rank = link, rank

    def note_date(self, text: str, *, is_publication: bool, is_modification: bool) -> None:
        if period := entry_period(text):
            self.latest = max(period[1], self.latest or period[1])
            if is_modification:
                self.modified = max(period[1], self.modified or period[1])
            # A year or a month is no date of publication.
            if is_publication and period[1] - period[0] <= timedelta(days=1):
                self.published = self.published or period[0]

    def origin(self, source: str) -> dict[str, Any]:
        found = {"via": self.via, "from": source}
        if not (self.title or self.authors or self.published or self.tags):
            return found
        names = (_MAILBOX.sub("", name).strip() for name in _distinct(self.authors))
        said = {
            "title": _plain(self.title),
            "author": ", ".join(n[1:-1] if n[0] + n[-1] == "()" else n for n in names if n),
            "published_at": timestamp(self.published),
            "tags": _distinct(self.tags),
        }
        return found | {k: v for k, v in said.items() if v}


def _plain(text: str) -> str:
    """Feeds put HTML in their titles, and escape it once more."""
    text = text[: 10 * _MAX_TEXT]
    if _MARKUP.search(text):
        text = parse_markup(text).text
    elif _ENTITY.search(text):
        text = unescape(text)
    return collapse(text)[:_MAX_TEXT]


def _distinct(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_plain, texts[:_MAX_NAMES]))))
