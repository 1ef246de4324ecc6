"""From a byline to the names in it."""

import re
from functools import cache
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import plain
from htmlparse_spiders.extraction.page.tree import collapse
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import Phrases, read_table

_ADDRESS = re.compile(r"(?<!\S)(?:\S*(?:@|://)|www\.)\S*")
_BRACKETS = re.compile(r"[(\[（【<][^()\[\]（）【】<>]{0,80}[)\]）】>]")
_END = re.compile(r" ?[|•·∙⋅｜—»] ?| [-–/] | \d|(?<=[a-z]{3})(?<!Prof)\. |: ")
_MONTH_AND_DAY = re.compile(r"^(\S+ \S+(?: \S+)??) (\w+)\.? \d\d?\b")
_BETWEEN = re.compile(r" ?[,;、，] ?| [&+] |(?<=\w{3})/(?=\w{2})")
_NOT_IN_NAMES = re.compile(r"[{}<>=?!%$©#*\"]|\d{5}|^\W*\d+\W|^[\d\W]+$|^/")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|Inc|LLC|Ltd)\.?")
_EDGES = " .,;:：-–—|/／=＝·•∙⋅~'"
_NOT_NAMES = ("no_name", "published", "updated", "other_role")
_MOST_NAMES = 30


class _Part(NamedTuple):
    text: str
    follows_and: bool


def clean_author(page: ParsedPage, raw: str) -> str | None:
    return ", ".join(names_in(page, raw)) or None


def names_in(page: ParsedPage, raw: str) -> list[str]:
    """The names in `raw`, which has a line to each byline."""
    known = page.once(_known_bylines)
    if raw not in known:
        found: dict[str, str] = {}
        for line in raw.split("\n", _MOST_NAMES)[:_MOST_NAMES]:
            for name in _names_in_line(page, plain(line, 400)):
                found.setdefault(name.casefold(), name)
        people = [name for name in found.values() if not is_the_site(page, name)]
        known[raw] = people or list(found.values())[:1]
    return known[raw]


def _known_bylines(page: ParsedPage) -> dict[str, list[str]]:
    return {}


def is_the_site(page: ParsedPage, name: str) -> bool:
    """Whether `name` is the site's, and not that of a person whom the site is named after."""
    return page.site.is_named(name) and not is_person(page.phrases, name)


def is_person(phrases: Phrases, name: str) -> bool:
    """Whether `name` is surely a person's: a full name with a known given name, or a doctor's."""
    first = name.partition(" ")[0]
    return (
        " " in name
        and (is_given_name(first) or phrases.is_all("honorific", first))
        and is_personal(phrases, name)
    )


def is_given_name(word: str) -> bool:
    return word.partition("-")[0].lower() in _given_names()


@cache
def _given_names() -> frozenset[str]:
    return frozenset(read_table("given_names")["names"].split())


def is_personal(phrases: Phrases, name: str) -> bool:
    """Whether `name` is written like a person's full name."""
    parts = name.split()
    if name[0] > "\u2e7f":
        return 2 <= len(name) <= 8
    return 2 <= len(parts) <= 5 and is_capitalised(phrases, name)


def is_capitalised(phrases: Phrases, name: str) -> bool:
    return not name[0].islower() and all(
        not part.islower() or phrases.is_all("name_particle", part) for part in name.split()
    )


def _names_in_line(page: ParsedPage, line: str) -> list[str]:
    phrases = page.phrases
    if not (line := _without_labels(page, line)):
        return []
    if page.site.is_named(line):
        return [line]
    names: list[str] = []
    after_job = False
    parts = _parts(phrases, _before_other_words(phrases, line))
    for number, (text, _) in enumerate(parts):
        if names and _SUFFIX.fullmatch(text):
            names[-1] += f" {text}"
            continue
        name = _without_job(phrases, text)
        if not name:
            after_job = True
        elif not _is_name(phrases, name) or (names and _is_affiliation(phrases, name)):
            continue
        elif names and is_personal(phrases, names[0]) and not _is_like_a_person(phrases, name):
            after_job = after_job or not name.isupper()
        # What follows a job title is an employer, unless it is surely the next author.
        elif not after_job or is_person(phrases, name) or _is_next_author(phrases, parts, number):
            names.append(name)
    return names


def _is_next_author(phrases: Phrases, parts: list[_Part], number: int) -> bool:
    """Whether a name has a job title of its own, or an "and" parts it from a finished one."""
    before, after = parts[number - 1].text, parts[number + 1 : number + 2]
    if not is_personal(phrases, parts[number].text):
        return False
    if after and not after[0].follows_and and phrases.search("job", after[0].text):
        return True
    # "Director of Food and Rural Affairs" is not finished at its "and".
    return parts[number].follows_and and not phrases.search("name_particle", before)


def _is_like_a_person(phrases: Phrases, name: str) -> bool:
    """Whether `name` may be a further author, and is no place, degree, trade or employer."""
    if phrases.search("organisation", name) and not is_person(phrases, name):
        return False
    return (
        name.lower() in _given_names()
        or (" " in name and not name[0].islower())
        or name[0] > "\u2e7f"
    )


def _without_labels(page: ParsedPage, line: str) -> str:
    """What stands between "By" and the date or other matter; "" for a photographer's line."""
    phrases = page.phrases
    line = collapse(_BRACKETS.sub("", _ADDRESS.sub("", line))).strip(_EDGES)
    if role := phrases.starts("other_role", line):
        rest = line[role.end() :].lstrip()
        if rest.startswith((":", "：")) or rest[:1].islower() or phrases.search("by", rest[:16]):
            return ""
    for _ in range(2):
        if not (by := phrases.starts("by", line)):
            break
        line = line[by.end() :].lstrip(_EDGES)
    if date := next(dates_in(page, line), None):
        line = line[: date.start]
    # "Ada Reed March 4" has no year to be known as a date by; "Ada May 4" may be a name.
    elif (day := _MONTH_AND_DAY.search(line)) and phrases.month(day[2]):
        line = line[: day.end(1)]
    return _END.split(line, maxsplit=1)[0].strip(_EDGES)


def _parts(phrases: Phrases, line: str) -> list[_Part]:
    parts = [
        _Part(text, number > 0)
        for part in _BETWEEN.split(line)[:_MOST_NAMES]
        for number, loose in enumerate(phrases.split("and", part))
        if (text := loose.strip(_EDGES))
    ]
    if len(parts) != 2 or "," in line:
        return parts
    # "Centre for Food and Health" is one name.
    short, long = sorted((part.text for part in parts), key=lambda text: " " in text)
    is_one = " " in long and " " not in short and not (is_given_name(short) or agency_named(short))
    is_one = is_one and not (is_personal(phrases, long) and long.count(" ") < 2)
    return [_Part(line, False)] if is_one else parts


def _before_other_words(phrases: Phrases, line: str) -> str:
    start = 2 if line[:1] > "\u2e7f" else line.find(" ")
    if start < 0 or not (cut := phrases.search("after_name", line[start:])):
        return line
    name, rest = line[: start + cut.start()].strip(), line[start + cut.end() :].strip()
    is_institute = cut[0] in ("for", "für") and " " not in name and rest[:1].isupper()
    return line if is_institute else name


def _without_job(phrases: Phrases, text: str) -> str:
    """The name beside a job title: "Ada Reed" in "Ada Reed Senior Writer"."""
    before, the, after = text.partition(" The ")
    if the and agency_named(after):
        return before
    if not (job := phrases.search("job", text)):
        return text
    before, after = text[: job.start()], text[job.end() :].strip(_EDGES)
    field = phrases.search("job_field", before)
    before = (before[: field.start()] if field else before).strip(_EDGES)
    if before and is_personal(phrases, before):
        return before
    is_name = after and is_personal(phrases, after) and not phrases.starts("name_particle", after)
    return after if is_name and not phrases.search("job", after) else ""


def _is_affiliation(phrases: Phrases, text: str) -> bool:
    """Whether what follows a name is a degree or a news agency."""
    is_abbreviation = " " not in text and len(text) < 8 and sum(map(str.isupper, text)) > 3
    return is_abbreviation or bool(agency_named(text)) or phrases.is_all("degree", text.rstrip("®"))


def _is_name(phrases: Phrases, name: str) -> bool:
    return (
        1 < len(name) <= 60
        and name.count(" ") < 6
        and not _NOT_IN_NAMES.search(name)
        and not any(phrases.is_all(key, name) for key in _NOT_NAMES)
    )
