"""When the piece was published."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.fields import front_page
from htmlparse_spiders.extraction.fields.dates.datelines import datelines, times
from htmlparse_spiders.extraction.fields.dates.parsing import DAY, ParsedDate, clean_date, read_date
from htmlparse_spiders.extraction.fields.dates.updated import UPDATED_AT, not_of_serving
from htmlparse_spiders.extraction.fields.declared import microdata
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate, Features, Option, RankedField

_PUBLISHED_TAG = re.compile(r"pub(?:li|_?date|-date)|issued|release_?date|citation_\w*date")
# A tag that does not say which date it is. A bare "created" is mostly when the page was served.
_DATE_TAG = re.compile(
    r"(?:^|[-.:]|(?<!tion)_)date$|[-_.:]created$|creat\w*[-_.]?(?:date|time|at)$"
)
_OTHER_TAG = re.compile(r"modif|update|expir|publisher|review|comment|(?<![a-z])end")
_NUMBER = re.compile(r"\d{1,4}")
_URL_DATE = re.compile(r"[^?]*?[/_-]((?:19|20)\d\d)([/-]?)([01]\d)\2([0-3]\d)(?=[/_.?-]|$)")
_STATE_DATE = re.compile(
    r"(?:ublish(?:ed)?|ublication|reated)_?(?:[aA]t|[dD]ate|[tT]ime|[oO]n)?"
    r'\\?": ?\\?"(\d{4}-[\dTZ:.+ -]{5,30})'
)


def _declared(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for key in ("datePublished", "datePosted", "dateCreated"):
        yield from data.about_piece(key)
    # A video's page, and not a piece that has a video in it.
    if not data.articles and len(videos := data.of_type("videoobject")) == 1:
        yield from data.texts(videos[0], "uploadDate") if page.page_type != "product" else ()


def _tagged(page: ParsedPage, shape: re.Pattern[str]) -> Iterator[str]:
    keys = [key for key in filter(shape.search, page.document.meta) if not _OTHER_TAG.search(key)]
    return page.document.meta_values(*sorted(keys, key=lambda key: not key.startswith("article:")))


def _in_url(page: ParsedPage) -> Iterator[str]:
    if match := _URL_DATE.match(page.site.url[:2000]):
        yield f"{match[1]}-{match[3]}-{match[4]}"


def _in_scripts(page: ParsedPage) -> Iterable[str]:
    """The data that a page's scripts start from, if it has one date of publication."""
    scripts = page.document.tree.select('script:not([src], [type*="ld+json" i])')[:40]
    starts = (script.text[:200_000] for script in scripts)
    texts = (text for text in starts if "ubli" in text or "reated" in text)
    found = {date[:10]: date for text in texts for date in _STATE_DATE.findall(text)}
    return found.values() if len(found) == 1 else ()


def _publications(dates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Those that the page does not call an update, or some other event."""
    return (date for date in dates if not {"updated", "other_date"}.intersection(date.cues))


class PublishedField(RankedField):
    def read(self, page: ParsedPage, raw: str) -> ParsedDate | None:
        return read_date(page, raw)

    def is_same(self, one: ParsedDate, other: ParsedDate) -> bool:
        """Whether some time zone puts both on one day."""
        day, timed = (one, other) if one.precision <= other.precision else (other, one)
        hours = (timed.moment - day.moment) / timedelta(hours=1)
        return -14 <= hours < 36 if day.precision == DAY != timed.precision else abs(hours) <= 14

    def is_better_form(self, new: Option, old: Option) -> bool:
        is_for_machines = new.finder in ("json_ld", "meta_tag", "microdata", "time_element")
        return is_for_machines and new.value.precision > old.value.precision

    def is_plain(self, page: ParsedPage, options: list[Option]) -> bool:
        """An article declares one day and time, and nothing by its headline may be earlier."""
        moment, precision = options[0].value[:2]
        shown = set(map(int, _NUMBER.findall(page.layout.opening_text)))
        may_be_earlier = any(1990 < number <= moment.year for number in shown)
        agrees = {moment.year, moment.day} <= shown or not may_be_earlier
        return len(options) == 1 and precision > DAY and agrees and page.page_type == "article"

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        stamp = option.value
        features: Features = {}
        if update := read_date(page, UPDATED_AT.of(page) or ""):
            order = "before" if stamp.moment < update.moment else "after"
            features[f"{'at' if self.is_same(stamp, update) else order} the update"] = 1
        for other in others:
            order = "earlier" if other.value.moment < stamp.moment else "later"
            features |= {f"{order} rival from {name}": 1 for name in (*other.finders, "any")}
        return features


PUBLISHED_AT = PublishedField(
    "published_at",
    clean_date,
    {"document": front_page.published},
    rounds=[
        {"json_ld": _declared, "meta_tag": lambda page: _tagged(page, _PUBLISHED_TAG)},
        {
            "microdata": microdata("datepublished dateposted datecreated uploaddate"),
            "time_element": lambda page: _publications(page.once(times)),
            "dateline": lambda page: _publications(datelines(page, page.layout.opening)),
            "date_tag": lambda page: not_of_serving(page, _tagged(page, _DATE_TAG)),
            "url_path": _in_url,
        },
        {
            "closing_line": lambda page: _publications(datelines(page, page.layout.ending)),
            "script_state": _in_scripts,
        },
    ],
)


def _as_given(page: ParsedPage) -> Found | None:
    if not (found := PUBLISHED_AT.final(page)):
        return None
    stamp = read_date(page, found.raw)
    return Found(stamp.as_given if stamp and stamp.text == found.value else found.value, "")


PUBLISHED_AS = DerivedField("published_as", as_given, derive=_as_given)
