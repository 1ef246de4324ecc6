"""What a sitemap or a feed says of one page, and how its dates are read."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.page.tree import collapse, parse_markup, unescape
from htmlparse_spiders.items.answer import timestamp

_MAX_TEXT = 1000
_MAX_NAMES = 50
_MARKUP = re.compile(r"</[a-z]\w*>|<br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:Z|[+-]\d\d:\d\d)?)?)?")
# RSS asks for "ann@example.com (Ann Lee)".
_MAILBOX = re.compile(r"<?[^\s@<]+@[^\s@>]+>?")


@dataclass
class Entry:
    via: str = "feed"
    is_sitemap: bool = False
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
        if period := _period(text):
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


def read_since(text: str) -> datetime:
    """From `2026-01-31`, an ISO 8601 time, or an age such as `36h` or `7d`."""
    if age := re.fullmatch(r"(\d{1,5})\s*([hd])", text.strip().lower()):
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * (24 if age[2] == "d" else 1))
    if period := _period(text.strip()):
        return period[0]
    raise RunError(f"since takes a date such as 2026-01-31, or an age such as 7d, not {text!r}")


@lru_cache(maxsize=1024)  # a sitemap's entries share few dates
def _period(text: str) -> tuple[datetime, datetime] | None:
    """The first and last moments, in UTC, of a year, a month, a day or a time."""
    try:
        if not (found := _PERIOD.fullmatch(text)):
            is_iso = text[:4].isdigit()
            moment = datetime.fromisoformat(text) if is_iso else parsedate_to_datetime(text)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
            start = end = moment
        else:
            year, month, day = (int(part or 1) for part in found.groups())
            start = datetime(year, month, day, tzinfo=UTC)
            if found[3]:
                end = start + timedelta(days=1)
            elif found[2]:
                end = (start + timedelta(days=31)).replace(day=1)
            else:
                end = start.replace(year=year + 1)
            end -= timedelta(microseconds=1)
    except (ValueError, OverflowError):
        return None
    # Generators write year 1, or the Unix epoch, for a date that they lack.
    return (start, end) if start.year > 1 and start.timestamp() else None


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
