"""When the piece was last updated."""

from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.dates.datelines import ending_lines, opening_lines, times
from htmlparse_spiders.extraction.fields.dates.parsing import clean_date
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Candidate

_TAGS = """article:modified_time og:article:modified_time og:updated_time article.updated
    dcterms.modified dc.date.modified dc.modified last-modified lastmod last_updated
    revised""".split()  # noqa: SIM905


def json_ld(page: ParsedPage) -> Iterator[str]:
    yield from page.document.linked_data.about_piece("dateModified")


def meta_tag(page: ParsedPage) -> Iterator[str]:
    yield from page.document.meta_values(*_TAGS)


def microdata(page: ParsedPage) -> Iterator[str]:
    yield from item_dates(page, "datemodified")


def time_element(page: ParsedPage) -> Iterator[str]:
    yield from _updates(page, page.once(times))


def dateline(page: ParsedPage) -> Iterator[str]:
    yield from _updates(page, page.once(opening_lines))
    yield from _updates(page, page.once(ending_lines))


def item_dates(page: ParsedPage, name: str) -> Iterator[str]:
    for element in page.document.properties.get(name, ())[:5]:
        if not page.asides.hold(element):
            yield element.attr("content") or element.attr("datetime") or element.text


def _updates(page: ParsedPage, dates: Iterable[Candidate]) -> Iterator[str]:
    for raw, cues, position in dates:
        is_update = "updated" in cues and "in_prose" not in cues
        if is_update and position is not None and not page.asides.hold_block(position):
            yield raw


UPDATED_AT = Field("updated_at", clean_date, (json_ld, meta_tag, microdata, time_element, dateline))
