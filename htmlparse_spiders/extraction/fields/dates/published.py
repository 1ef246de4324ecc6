"""When the piece was published, and last updated."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.dates.datelines import (
    datelines,
    is_of_the_piece,
    label_of,
    opening_datelines,
)
from htmlparse_spiders.extraction.fields.dates.parsing import INSTANT, clean_date, read_date
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage

_PUBLISHED_TAGS = """article:published_time og:article:published_time og:published_time
    article:published article.published published_time citation_publication_date citation_date
    citation_online_date dc.date.issued dcterms.issued dc.date.created dcterms.created
    parsely-pub-date sailthru.date cxenseparse:recs:publishtime pubdate publishdate publish-date
    publish_date publication_date publication-date published_at published-date pub_date og:pubdate
    og:release_date published""".split()  # noqa: SIM905
_DATE_TAG = re.compile(
    r"(?:^|[.:])(?:date|created)$|(?:publish(?:ed)?|creation)[-_.]?(?:date|time)$"
)
_UPDATED_TAGS = """article:modified_time og:article:modified_time og:updated_time article.updated
    dcterms.modified dc.date.modified dc.modified last-modified lastmod last_updated
    revised""".split()  # noqa: SIM905
_URL_DATE = re.compile(r"[/_-]((?:19|20)\d\d)([/-]?)([01]\d)\2([0-3]\d)(?=[/_.-]|$)")
_STATE_DATE = re.compile(r'ublish(?:ed)?_?(?:[aA]t|[dD]ate)?\\?": ?\\?"(\d{4}-[\dTZ:.+ -]{5,30})')
_POST_META = ".byline, :is([class*=entry], [class*=post], [class*=article])[class*=meta]"
_MANY_ENTRIES = ("listing", "collection", "product")


class DateField(Field):
    def find(self, page: ParsedPage) -> Found | None:
        """The first date, or a later rule's if that adds a time or a zone to the same day."""
        first = best = None
        for rule, raw in self.candidates(page):
            if first and rule not in ("json_ld", "meta_tag", "microdata", "time_element"):
                break
            if not (stamp := read_date(page, raw)):
                continue
            if not first or (
                stamp.precision > first.precision
                and -timedelta(hours=14) <= stamp.moment - first.moment < timedelta(hours=24)
            ):
                first, best = stamp, Found(self.clean(page, raw), rule, raw)
            if first.precision == INSTANT or rule == "override":
                break
        return best


class Published:
    """The rules for `published_at`."""

    @staticmethod
    def earlier_dateline(page: ParsedPage) -> Iterator[str]:
        """A site that is rebuilt declares that day, and still shows the true one."""
        if not page.layout.headline:
            return
        blocks = page.body.blocks
        near = range(page.layout.top + 1, min(page.layout.top + 6, len(blocks)))
        lines = datelines(page, [at for at in near if len(blocks[at].text) < 60])
        for raw, position, label in islice(lines, 1):
            # Only a month's name rules out that day and month are swapped.
            is_clear = raw[:1].isalpha() or raw[2:5].strip(" .").isalpha()
            if not is_clear or label == "updated" or blocks[position].element.closest("figure"):
                return
            values = chain(Published.json_ld(page), Published.meta_tag(page))
            declared = next(filter(None, (read_date(page, value) for value in values)), None)
            shown = declared and read_date(page, raw)
            if declared and shown and shown.moment < declared.moment - timedelta(days=3):
                yield raw

    @staticmethod
    def json_ld(page: ParsedPage) -> Iterator[str]:
        data = page.document.linked_data
        yield from data.about_piece("datePublished")
        yield from data.about_piece("dateCreated")

    @staticmethod
    def meta_tag(page: ParsedPage) -> Iterator[str]:
        yield from page.document.meta_values(*_PUBLISHED_TAGS)

    @staticmethod
    def microdata(page: ParsedPage) -> Iterator[str]:
        dates = _properties(page, "datePublished", "dateCreated")
        if page.page_type == "forum":  # its replies are marked up too
            yield from sorted(dates, key=lambda raw: clean_date(page, raw) or "9")
        else:
            yield from dates

    @staticmethod
    def time_element(page: ParsedPage) -> Iterator[str]:
        yield from (raw for raw, label in page.once(_times) if label != "updated")

    @staticmethod
    def dateline(page: ParsedPage) -> Iterator[str]:
        lines = page.once(opening_datelines)
        if page.page_type == "forum":
            # A thread starts with its earliest post, whatever is shown first.
            lines = sorted(lines, key=lambda line: clean_date(page, line.raw) or "9")
        for raw, _, label in lines:
            if label == "published" or (not label and page.page_type not in _MANY_ENTRIES):
                yield raw

    @staticmethod
    def script_state(page: ParsedPage) -> Iterator[str]:
        """The data that a page's scripts start from, if it has one date of publication."""
        if page.page_type == "article":
            scripts = page.document.tree.select("script:not([src])")[:40]
            texts = (text for script in scripts if "ublish" in (text := script.text[:200_000]))
            found = {date[:10]: date for text in texts for date in _STATE_DATE.findall(text)}
            yield from found.values() if len(found) == 1 else ()

    @staticmethod
    def date_tag(page: ParsedPage) -> Iterator[str]:
        yield from page.document.meta_values(
            *islice(filter(_DATE_TAG.search, page.document.meta), 8)
        )

    @staticmethod
    def url_path(page: ParsedPage) -> Iterator[str]:
        if match := _URL_DATE.search(page.site.url[:2000].partition("?")[0]):
            yield f"{match[1]}-{match[3]}-{match[4]}"

    @staticmethod
    def closing_line(page: ParsedPage) -> Iterator[str]:
        if page.page_type in _MANY_ENTRIES:
            return
        blocks, end = page.body.blocks, page.layout.span.stop
        positions = range(max(end - 12, page.layout.top), min(end + 14, len(blocks)))
        for raw, position, label in datelines(page, positions):
            is_near = end - 1 <= position <= end + 3
            is_marked = position >= end and blocks[position].element.matches(_POST_META)
            if label == "published" or (not label and (is_near or is_marked)):
                yield raw

    @staticmethod
    def video_upload(page: ParsedPage) -> Iterator[str]:
        data = page.document.linked_data
        if not data.articles and next(page.document.meta_values("og:type"), "").startswith("video"):
            for video in data.of_type("videoobject")[:1]:
                yield from data.texts(video, "uploadDate")


class Updated:
    """The rules for `updated_at`."""

    @staticmethod
    def json_ld(page: ParsedPage) -> Iterator[str]:
        yield from page.document.linked_data.about_piece("dateModified")

    @staticmethod
    def meta_tag(page: ParsedPage) -> Iterator[str]:
        yield from page.document.meta_values(*_UPDATED_TAGS)

    @staticmethod
    def microdata(page: ParsedPage) -> Iterator[str]:
        yield from _properties(page, "dateModified")

    @staticmethod
    def time_element(page: ParsedPage) -> Iterator[str]:
        yield from (raw for raw, label in page.once(_times) if label == "updated")

    @staticmethod
    def dateline(page: ParsedPage) -> Iterator[str]:
        lines = chain(page.once(opening_datelines), datelines(page, page.layout.closing))
        yield from (raw for raw, _, label in lines if label == "updated")


def _properties(page: ParsedPage, *names: str) -> Iterator[str]:
    for name in names:
        for element in page.document.properties.get(name.lower(), ())[:5]:
            if not page.asides.hold(element):
                yield element.attr("content") or element.attr("datetime") or element.text


def _times(page: ParsedPage) -> list[tuple[str, str]]:
    """The `<time>` elements of the opening, each with its label."""
    found = []
    elements = (
        page.document.tagged("time", "abbr.published") or page.document.tagged("relative-time")
    )[:20]
    for position, element in page.layout.placed(elements, page.layout.opening)[:6]:
        label = _time_label(page, element, page.body.blocks[position].text)
        is_entry = not label and page.page_type in _MANY_ENTRIES
        if label != "other_date" and not is_entry and is_of_the_piece(page, element, position):
            found.append((element.attr("datetime") or element.attr("title") or element.text, label))
    return found


def _time_label(page: ParsedPage, element: Element, line: str) -> str:
    names = f"{element.attr('class')} {element.attr('itemprop')}".lower()
    if "publish" in names:
        return "published"
    if "update" in names or "modif" in names:
        return "updated"
    shown = collapse(element.text[:400])
    before = line[: max(line.find(shown), 0)][-24:]
    return label_of(page, f"{before} {shown[:20]}")


PUBLISHED_AT = DateField(
    "published_at",
    clean_date,
    (
        Published.earlier_dateline,
        Published.json_ld,
        Published.meta_tag,
        Published.microdata,
        Published.time_element,
        Published.dateline,
        Published.date_tag,
        Published.url_path,
        Published.closing_line,
        Published.video_upload,
        Published.script_state,
    ),
)
UPDATED_AT = DateField(
    "updated_at",
    clean_date,
    (Updated.json_ld, Updated.meta_tag, Updated.microdata, Updated.time_element, Updated.dateline),
)
