"""A feed's or a sitemap's dates, however they are written."""

import re
from datetime import datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from htmlparse_spiders.support.periods import period_of

if TYPE_CHECKING:
    from htmlparse_spiders.extraction.parsed_page import ParsedPage

# Nothing around 03/04/2024 says which is the month, and a wrong guess would skip a new story.
_EITHER_WAY = re.compile(r"(?<![\d./-])(?:0?[1-9]|1[012])([/-])(?:0?[1-9]|1[012])\1\d\d")


def entry_period(text: str) -> tuple[datetime, datetime] | None:
    """The first and last moments that it can mean."""
    if (period := period_of(text)) or not text or _EITHER_WAY.search(text):
        return period
    # Slow to import, and sitemaps need none of it.
    from htmlparse_spiders.extraction.fields.dates.parsing import DAY, read_date

    if not (date := read_date(_blank_page(), text)):
        return None
    rest_of_day = timedelta(days=1, microseconds=-1) * (date.precision == DAY)
    return date.moment, date.moment + rest_of_day


@cache
def _blank_page() -> "ParsedPage":
    """It declares no language, so the months of all are read."""
    from htmlparse_spiders.extraction.body import find_body
    from htmlparse_spiders.extraction.page.document import Document
    from htmlparse_spiders.extraction.page.tree import parse_markup
    from htmlparse_spiders.extraction.parsed_page import ParsedPage

    document = Document(parse_markup(""))
    return ParsedPage(document, find_body(document))
