"""When the piece was published."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from htmlparse_spiders.extraction.fields.dates import datelines
from htmlparse_spiders.extraction.fields.dates.parsing import DAY, Stamp, clean_date, read_date
from htmlparse_spiders.extraction.fields.dates.updated import UPDATED_AT, item_dates
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Candidate, Option, RankedField, cues
from htmlparse_spiders.extraction.ranking.ranker import Features

_PUBLISHED_TAG = re.compile(
    r"pub(?:li|_?date|-date)|issued|release_?date|citation_(?:online_)?date"
)
_DATE_TAG = re.compile(r"(?:^|[-_.:])(?:date|created)$|creat\w*[-_.]?(?:date|time|at)$")
_ANY_DATE_TAG = re.compile("date|pub|creat|issued")
_OTHER_TAG = re.compile(r"modif|update|expir|publisher|review|comment|(?<![a-z])end")
_URL_DATE = re.compile(r"[/_-]((?:19|20)\d\d)([/-]?)([01]\d)\2([0-3]\d)(?=[/_.-]|$)")
_STATE_DATE = re.compile(
    r"(?:ublish(?:ed)?|ublication|reated)_?(?:[aA]t|[dD]ate|[tT]ime|[oO]n)?"
    r'\\?": ?\\?"(\d{4}-[\dTZ:.+ -]{5,30})'
)
_MACHINE_READ = ("json_ld", "meta_tag", "microdata", "time_element")


def json_ld(page: ParsedPage) -> Iterator[Candidate]:
    data = page.document.linked_data
    for key in ("datePublished", "datePosted", "dateCreated"):
        for work in data.works:
            facts = cues(of_an_article=any(work is article for article in data.articles))
            yield from (Candidate(raw, facts) for raw in data.texts(work, key))
    # A video's page, and not a piece that has a video in it.
    videos = data.of_type("videoobject") if not data.articles else []
    if len(videos) == 1 and page.page_type != "product":
        yield from map(Candidate, data.texts(videos[0], "uploadDate"))


def meta_tag(page: ParsedPage) -> Iterator[Candidate]:
    keys = sorted(page.once(_date_keys), key=lambda key: not key.startswith("article:"))
    return map(Candidate, page.document.meta_values(*filter(_PUBLISHED_TAG.search, keys)))


def date_tag(page: ParsedPage) -> Iterator[Candidate]:
    """A tag that does not say which date it is."""
    keys = (key for key in page.once(_date_keys) if not _PUBLISHED_TAG.search(key))
    return map(Candidate, page.document.meta_values(*filter(_DATE_TAG.search, keys)))


def microdata(page: ParsedPage) -> Iterator[Candidate]:
    names = ("datepublished", "dateposted", "datecreated", "uploaddate")
    return (Candidate(raw, [name]) for name in names for raw in item_dates(page, name))


def time_element(page: ParsedPage) -> Iterator[Candidate]:
    return _publications(page.once(datelines.times))


def dateline(page: ParsedPage) -> Iterator[Candidate]:
    return _publications(page.once(datelines.opening_lines))


def url_path(page: ParsedPage) -> Iterator[Candidate]:
    if match := _URL_DATE.search(page.site.url[:2000].partition("?")[0]):
        yield Candidate(f"{match[1]}-{match[3]}-{match[4]}")


def closing_line(page: ParsedPage) -> Iterator[Candidate]:
    return _publications(page.once(datelines.ending_lines))


def script_state(page: ParsedPage) -> Iterator[Candidate]:
    """The data that a page's scripts start from, if it has one date of publication."""
    scripts = page.document.tree.select('script:not([src], [type*="ld+json" i])')[:40]
    starts = (script.text[:200_000] for script in scripts)
    texts = (text for text in starts if "ubli" in text or "reated" in text)
    found = {date[:10]: date for text in texts for date in _STATE_DATE.findall(text)}
    yield from map(Candidate, found.values() if len(found) == 1 else ())


def _date_keys(page: ParsedPage) -> list[str]:
    keys = (key for key in page.document.meta if _ANY_DATE_TAG.search(key))
    return [key for key in keys if not _OTHER_TAG.search(key)][:20]


def _publications(dates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Those that the page does not call an update, or some other event."""
    return (date for date in dates if not {"updated", "other_date"}.intersection(date.cues))


class PublishedField(RankedField):
    def read(self, page: ParsedPage, raw: str) -> Stamp | None:
        return read_date(page, raw)

    def is_same(self, one: Stamp, other: Stamp) -> bool:
        """Whether some time zone puts both on one day."""
        day, timed = sorted((one, other), key=lambda stamp: stamp.precision)
        gap = timed.moment - day.moment
        if day.precision == DAY != timed.precision:
            return timedelta(hours=-14) <= gap < timedelta(hours=36)
        return abs(gap) <= timedelta(hours=14)

    def is_better_form(self, new: Option, old: Option) -> bool:
        return bool(new.value.precision > old.value.precision) and new.finder in _MACHINE_READ

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        stamp = option.value
        earlier = [other for other in others if other.value.moment < stamp.moment]
        features: Features = {
            "has a time": stamp.precision > DAY,
            "earliest": bool(others) and not earlier,
            "latest": bool(others) and len(earlier) == len(others),
            "before the web": stamp.moment.year < 1995,
            "its year is in the URL": f"/{stamp.moment:%Y}/" in page.site.url,
            "its month is in the URL": f"{stamp.moment:%Y/%m}" in page.site.url,
            "shown above its rivals": option.position is not None
            and all(other.position is None or other.position > option.position for other in others),
        }
        if update := read_date(page, UPDATED_AT.of(page) or ""):
            is_same = self.is_same(stamp, update)
            order = "at" if is_same else "before" if stamp.moment < update.moment else "after"
            features[f"{order} the update"] = 1
        for other in others:
            order = "earlier" if other.value.moment < stamp.moment else "later"
            features |= {f"{order} rival from {name}": 1 for name in other.finders}
        return features


PUBLISHED_AT = PublishedField(
    "published_at",
    clean_date,
    rounds=[
        (json_ld, meta_tag, microdata, time_element, dateline, date_tag, url_path),
        (closing_line, script_state),
    ],
)
