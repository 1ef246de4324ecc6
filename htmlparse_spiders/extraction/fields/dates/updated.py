"""When the piece was last updated."""

from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.field import Field, Rule
from htmlparse_spiders.extraction.fields.dates.datelines import datelines, times
from htmlparse_spiders.extraction.fields.dates.parsing import clean_date
from htmlparse_spiders.extraction.fields.declared import json_ld, meta_tags, microdata
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate

_TAGS = """article:modified_time og:article:modified_time og:updated_time article.updated
    dcterms.modified dc.date.modified dc.modified last-modified lastmod last_updated revised"""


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


_RULES: dict[str, Rule] = {
    "json_ld": json_ld("dateModified"),
    "meta_tag": meta_tags(_TAGS),
    "microdata": microdata("datemodified"),
    "time_element": lambda page: _updates(page, page.once(times)),
    "dateline": _in_lines,
}
UPDATED_AT = Field("updated_at", clean_date, _RULES)
