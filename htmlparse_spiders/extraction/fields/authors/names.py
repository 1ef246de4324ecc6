"""From a byline to the names in it."""

import re
from functools import cache
from importlib.resources import files

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import plain
from htmlparse_spiders.extraction.page.tree import collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import Phrases, read_table

_ADDRESS = re.compile(r"(?<!\S)(?:\S*(?:@|://|[(\[]at[)\]])|www\.)\S*")
_BRACKETS = re.compile(r"[(\[（【<][^()\[\]（）【】<>]{0,80}[)\]）】>]")
_END = re.compile(r" ?[|•·∙⋅｜—»] ?| [-–/] | \d|(?<=[a-z]{3})(?<!Prof)\. |: ")
_MONTH_AND_DAY = re.compile(r"^(\S+ \S+(?: \S+)??) (\w+)\.? \d\d?\b")
_BETWEEN = re.compile(r" ?[,;、，] ?| [&+] |(?<=\w{3})/(?=\w{2})")
_NOT_IN_NAMES = re.compile(r"[{}<>=?!%$©#*\"]|\d{5}|^\W*\d+\W|^[\d\W]+$|^/")
# Chinese and Japanese: a full stop, or a longer run of characters than any name has.
_SENTENCE = re.compile(r"[。！？]|[\u3041-\u3096\u4e00-\u9fff]{16}")
_PLAIN_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
_INSTITUTE = re.compile(
    r"\w+ (?:for|für|of|and|und|et|&) [A-Z]\w+ [a-z]+ [A-Z]|\w+ (?:for|für) [A-Z]"
)
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|Inc|LLC|Ltd)\.?")
_EDGES = " .,;:：-–—|/／=＝·•∙⋅~'()"
_NOT_NAMES = ("no_name", "published", "updated", "other_role")
_OTHER_COUNTRY_NAMES = """UK US USA England Scotland Wales Deutschland Österreich Schweiz Suisse
    Belgique België Nederland España México Brasil Italia Polska Danmark Norge Sverige Türkiye
    Россия"""
_MOST_NAMES = 30


def names_in(page: ParsedPage, raw: str) -> list[str]:
    """The names in `raw`, which has a line to each byline."""
    known = page.known_bylines
    if raw not in known:
        found: dict[str, str] = {}
        for line in raw.split("\n", _MOST_NAMES)[:_MOST_NAMES]:
            for name in _names_in_line(page, plain(line, 400)):
                found.setdefault(name.casefold(), name)
        # A site may be named after the person who writes it.
        names = found.values()
        people = [n for n in names if not page.site.is_named(n) or is_person(page.phrases, n)]
        known[raw] = people or list(found.values())[:1]
    return known[raw]


def is_person(phrases: Phrases, name: str) -> bool:
    """Whether `name` is surely a person's: a full name with a known given name, or a doctor's."""
    first = name.partition(" ")[0]
    is_known = is_given_name(first) or phrases.is_all("honorific", first)
    return is_known and " " in name and is_like_full_name(phrases, name)


def is_given_name(word: str) -> bool:
    return word.partition("-")[0].lower() in _given_names()


@cache
def _given_names() -> frozenset[str]:
    return frozenset(read_table("given_names")["names"].split())


def is_like_full_name(phrases: Phrases, name: str) -> bool:
    """Whether `name` is written like a person's full name."""
    if name[0] > "\u2e7f":
        return 2 <= len(name) <= 8
    parts = name.split()
    lower = (part for part in parts if part.islower())
    is_short = 2 <= len(parts) <= 5 and not name[0].islower()
    return is_short and all(phrases.is_all("name_particle", part) for part in lower)


def _names_in_line(page: ParsedPage, line: str) -> list[str]:
    phrases = page.phrases
    if _PLAIN_NAME.fullmatch(line) and is_given_name(line.partition(" ")[0]):
        return [line]
    if not (line := _without_labels(page, line)) or page.site.is_named(line):
        return [line] if line else []
    parts, names, after_job = _parts(phrases, line), list[str](), False
    if len(parts) == 2 and _is_place(parts[0][0], parts[1][0]):
        return []
    for number, (text, _) in enumerate(parts):
        if names and _SUFFIX.fullmatch(text):
            names[-1] += f" {text}"
        elif not (name := _without_job(phrases, text)):
            after_job = True
        elif not _is_name(phrases, name) or (names and phrases.is_all("degree", name.rstrip("®"))):
            continue
        elif names and not _may_follow(phrases, names[0], name):
            after_job = after_job or not name.isupper()
        # What follows a job title is an employer, unless it is surely the next author.
        elif not after_job or is_person(phrases, name) or _is_next_author(phrases, parts, number):
            names.append(name)
    return names


def _is_place(town: str, country: str) -> bool:
    """Whether it is "Frankfurt, Germany", and not "Ada Reed, Germany"."""
    is_town = not is_given_name(town.partition(" ")[0]) and town.count(" ") < 2
    is_known = " " not in town or town.replace(" ", "_") in _places()
    return is_town and is_known and country in _places() and not is_given_name(country)


@cache
def _places() -> frozenset[str]:
    """The countries and cities of the time zone database."""
    folder = files("tzdata")
    table = (folder / "zoneinfo/iso3166.tab").read_text("utf-8").splitlines()
    countries = (line[3:].partition(" (")[0] for line in table if not line.startswith("#"))
    cities = (zone.rpartition("/")[2] for zone in (folder / "zones").read_text("utf-8").split())
    return frozenset((*countries, *cities, *_OTHER_COUNTRY_NAMES.split()))


def _is_next_author(phrases: Phrases, parts: list[tuple[str, bool]], number: int) -> bool:
    """Whether a name has a job title of its own, or an "and" parts it from a finished one."""
    (before, _), (name, follows_and), *after = parts[number - 1 : number + 2]
    has_job = any(phrases.search("job", text) for text, _ in after)
    # "Director of Food and Rural Affairs" is not finished at its "and".
    is_added = follows_and and not phrases.search("name_particle", before)
    return is_like_full_name(phrases, name) and (has_job or is_added)


def _may_follow(phrases: Phrases, first: str, name: str) -> bool:
    """Whether `name` may be a co-author of `first`, and is no place, trade, agency or employer."""
    is_full = (" " in name and not name[0].islower()) or name[0] > "\u2e7f"
    is_human = is_full and not phrases.search("organisation", name)
    return not agency_named(name) and (is_human or not is_like_full_name(phrases, first))


def _without_labels(page: ParsedPage, line: str) -> str:
    """What stands between "By" and the date or other matter; "" for a photographer's line."""
    phrases = page.phrases
    line = collapse(_BRACKETS.sub("", _ADDRESS.sub("", line))).strip(_EDGES)
    role = phrases.starts("other_role", line)
    if role and not line[role.end() :].lstrip()[:1].isupper():
        return ""
    line = line.lstrip("&+ ")
    while by := phrases.starts("by", line) or (line[:1].islower() and phrases.starts("and", line)):
        line = line[by.end() :].lstrip(_EDGES)
    if date := next(dates_in(page, line), None):
        line = line[: date.start]
    # "Ada Reed March 4" has no year to be known as a date by; "Ada May 4" may be a name.
    elif (day := _MONTH_AND_DAY.search(line)) and phrases.month(day[2]):
        line = line[: day.end(1)]
    line = _END.split(line, maxsplit=1)[0].strip(_EDGES)
    return "" if _SENTENCE.search(line) else line


def _parts(phrases: Phrases, line: str) -> list[tuple[str, bool]]:
    """The stretches between commas and "and", each with whether it follows an "and"."""
    # "Centre for Food and Health" is one name, and "Inés del Puerto y Raúl Faro" two.
    if _INSTITUTE.match(line) and "," not in line:
        return [(line, False)]
    start = 2 if line[:1] > "\u2e7f" else line.find(" ")
    if start > 0 and (cut := phrases.search("after_name", line[start:])):
        line = line[: start + cut.start()]
    return [
        (text, number > 0)
        for part in _BETWEEN.split(line)[:_MOST_NAMES]
        for number, loose in enumerate(phrases.split("and", part))
        if (text := loose.strip(_EDGES))
    ]


def _without_job(phrases: Phrases, text: str) -> str:
    """The name beside a job title: "Ada Reed" in "Ada Reed Senior Writer"."""
    if not (job := phrases.search("job", text)):
        return text
    before, after = text[: job.start()], text[job.end() :].strip(_EDGES)
    field = phrases.search("job_field", before)
    before = (before[: field.start()] if field else before).strip(_EDGES)
    names = (name for name in (before, after) if name and not phrases.search("job", name))
    return next((name for name in names if is_like_full_name(phrases, name)), "")


def _is_name(phrases: Phrases, name: str) -> bool:
    is_shaped = 1 < len(name) <= 60 and name.count(" ") < 6 and not _NOT_IN_NAMES.search(name)
    is_furniture = all(phrases.is_all("page_word", word) for word in name.split())
    return (
        is_shaped and not is_furniture and not any(phrases.is_all(key, name) for key in _NOT_NAMES)
    )
