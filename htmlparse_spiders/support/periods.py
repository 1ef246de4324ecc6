"""ISO 8601 dates, as sitemaps, Atom feeds and `--since` write them."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

_PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:Z|[+-]\d\d:\d\d)?)?)?")


@lru_cache(maxsize=1024)  # a sitemap's entries share few dates
def period_of(text: str) -> tuple[datetime, datetime] | None:
    """The first and last moments, in UTC, of a year, a month, a day or a time."""
    try:
        if not (found := _PERIOD.fullmatch(text)):
            moment = datetime.fromisoformat(text)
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
