"""When the piece was last updated."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from htmlparse_spiders.extraction.field import Field, Rule
from htmlparse_spiders.extraction.fields.dates.datelines import datelines, times
from htmlparse_spiders.extraction.fields.dates.parsing import DAY, TIME, clean_date, read_date
from htmlparse_spiders.extraction.fields.declared import json_ld, meta_tags, microdata
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate

_TAGS = """article:modified_time og:article:modified_time og:updated_time article.updated
    dcterms.modified dc.date.modified dc.modified last-modified lastmod last_updated revised"""
_SERVING = timedelta(minutes=2)


def _in_lines(page: ParsedPage) -> Iterator[str]:
    blocks, layout = page.body.blocks, page.layout
    for at in layout.lines_mentioning("updated", layout.opening + layout.ending, 200):
        if page.phrases.search("updated", blocks[at].text):
            # The date may be on the line below its label.
            yield from _updates(page, datelines(page, range(at, min(at + 2, len(blocks)))))


def _updates(page: ParsedPage, dates: Iterable[Candidate]) -> Iterator[str]:
    for raw, cues, position in dates:
        if (
            "updated" in cues
            and "in_prose" not in cues
            and not page.asides.contain_block(position or 0)
        ):
            yield raw


def not_of_serving(page: ParsedPage, dates: Iterable[str]) -> Iterator[str]:
    """Without those that only tell the time at which the page was made for us, in some zone."""
    now = page.document.fetched_at
    for raw in dates:
        date = read_date(page, raw) if now else None
        if not (now and date and date.precision > DAY):
            yield raw
            continue
        zones = range(-12, 15) if date.precision == TIME else [0]
        if all(abs(date.moment - now - timedelta(hours=hours)) > _SERVING for hours in zones):
            yield raw


def _in_footer(page: ParsedPage) -> Iterator[str]:
    """A wiki's "This page was last edited on …", in any language."""
    lines = page.document.tree.select("[id*=lastmod]")
    return (line.text[:400] for line in lines if len(lines) == 1)


_RULES: dict[str, Rule] = {
    "json_ld": json_ld("dateModified"),
    "meta_tag": lambda page: not_of_serving(page, meta_tags(_TAGS)(page)),
    "microdata": microdata("datemodified"),
    "time_element": lambda page: _updates(page, page.once(times)),
    "dateline": _in_lines,
    "footer_line": _in_footer,
}
UPDATED_AT = Field("updated_at", clean_date, _RULES)
