"""What the body's writer needs to know of the other fields."""

from datetime import timedelta
from functools import partial

from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.caption import IMAGE_CAPTION, IMAGE_CREDIT
from htmlparse_spiders.extraction.fields.dates.parsing import dates_in, read_date
from htmlparse_spiders.extraction.fields.dates.published import PUBLISHED_AT
from htmlparse_spiders.extraction.fields.dates.updated import UPDATED_AT
from htmlparse_spiders.extraction.fields.figure_text import has_credit
from htmlparse_spiders.extraction.fields.image import IMAGE_URL
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.writing.opening import Known

_MOST_OTHER_WORDS = 3
"""Beside a label, as in "Last updated on Tuesday"."""


def known_fields(page: ParsedPage) -> Known:
    headline = page.layout.headline
    return Known(
        headline=headline.text if headline else TITLE.of(page),
        heading=page.body.blocks[headline.position].element if headline else None,
        author=partial(AUTHOR.of, page),
        lead_image_url=partial(IMAGE_URL.of, page),
        lead_caption=lambda: f"{IMAGE_CAPTION.of(page) or ''} {IMAGE_CREDIT.of(page) or ''}",
        is_dateline=partial(_is_dateline, page),
        says_by=lambda line: bool(page.phrases.search("by", line)),
        has_credit=partial(has_credit, page),
    )


def _is_dateline(page: ParsedPage, line: str) -> bool:
    """Whether it gives the piece's own dates, and next to nothing else."""
    if page.page_type in ("forum", "document") or not (dates := list(dates_in(page, line))):
        return False
    rest = line
    for date in reversed(dates):
        rest = f"{rest[: date.start]} {rest[date.end :]}"
    is_labelled = any(page.phrases.search(key, rest) for key in ("published", "updated"))
    if sum(map(str.isalpha, words(rest))) > 1 + _MOST_OTHER_WORDS * is_labelled:
        return False
    if not is_labelled and line[: dates[0].start].rstrip().endswith((":", "：")):
        return False  # its label says something that the record does not
    own = [read_date(page, field.of(page) or "") for field in (PUBLISHED_AT, UPDATED_AT)]
    return all(
        any(each and abs(each.moment - date.moment) < timedelta(hours=36) for each in own)
        for date in dates
    )
