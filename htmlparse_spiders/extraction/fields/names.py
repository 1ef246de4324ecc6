"""From a byline to the names in it."""

import re

from htmlparse_spiders.extraction.fields.date_text import dates_in
from htmlparse_spiders.extraction.phrases import Phrases
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.text import plain

_ADDRESS = re.compile(r"(?<!\S)(?:\S*(?:@|://)|www\.)\S*")
_BRACKETS = re.compile(r"[(\[（【<][^()\[\]（）【】<>]{0,80}[)\]）】>]")
_END = re.compile(r" ?[|•·｜—»] ?| [-–/] | \d|(?<=[a-z]{3})\. |: ")
_BETWEEN = re.compile(r" ?[,;、，] ?| [&+] |(?<=\w{3})/(?=\w{2})")
_NOT_IN_NAMES = re.compile(r"[{}<>=?!%$©#*\"]|\d{5}|^\W*\d+\W|^[\d\W]+$|^/")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|Inc|LLC|Ltd)\.?")
_EDGES = " .,;:：-–—|/／=＝·•~'"
_MOST_NAMES = 30


def clean_author(piece: Piece, raw: str) -> str | None:
    return ", ".join(names_in(piece, raw)) or None


def names_in(piece: Piece, raw: str) -> list[str]:
    """The names in `raw`, which has a line to each byline."""
    found: dict[str, str] = {}
    for line in raw.split("\n", _MOST_NAMES)[:_MOST_NAMES]:
        for name in _names_in_line(piece, plain(line, 400)):
            found.setdefault(name.casefold(), name)
    return list(found.values())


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


def _names_in_line(piece: Piece, line: str) -> list[str]:
    phrases = piece.phrases
    line = _BRACKETS.sub("", _ADDRESS.sub("", line)).strip(_EDGES)
    if (role := phrases.starts("other_role", line)) and (
        line[role.end() :].lstrip().startswith((":", "："))
        or phrases.search("by", line[role.end() : role.end() + 16])
    ):
        return []
    for _ in range(2):
        if by := phrases.starts("by", line):
            line = line[by.end() :].lstrip(_EDGES)
    if date := next(dates_in(piece, line), None):
        line = line[: date.start]
    line = _END.split(line, maxsplit=1)[0]
    is_organisation = piece.site.is_named(line)
    if not is_organisation:
        line = _before_other_words(phrases, line)
    parts = [line] if is_organisation else _BETWEEN.split(line)
    names: list[str] = []
    for part in parts[:_MOST_NAMES]:
        if names and _SUFFIX.fullmatch(part):
            names[-1] += f" {part}"
            continue
        has_job = False
        for text in [part] if is_organisation else phrases.split("and", part):
            name = _without_job(phrases, text.strip(_EDGES))
            has_job = has_job or (bool(text.strip(_EDGES)) and not name)
            if (
                name
                and not has_job
                and _is_name(phrases, name)
                and not (names and _is_degree(phrases, name))
            ):
                names.append(name)
        # What follows a job title is the employer.
        if has_job and names and len(parts) < 4:
            break
    return names


def _before_other_words(phrases: Phrases, line: str) -> str:
    first, space, rest = line.partition(" ")
    if line[:1] > "\u2e7f":
        first, space, rest = line[:2], "", line[2:]
    cut = phrases.search("after_name", rest)
    return first + space + rest[: cut.start()] if cut else line


def _without_job(phrases: Phrases, text: str) -> str:
    """The name beside a job title: "Ada Reed" in "Ada Reed Senior Writer"."""
    if not (job := phrases.search("job", text)):
        return text
    before, after = text[: job.start()], text[job.end() :].strip(_EDGES)
    field = phrases.search("job_field", before)
    before = (before[: field.start()] if field else before).strip(_EDGES)
    if before and is_personal(phrases, before):
        return before
    is_name = after and is_personal(phrases, after) and not phrases.starts("name_particle", after)
    return after if is_name and not phrases.search("job", after) else ""


def _is_degree(phrases: Phrases, text: str) -> bool:
    is_abbreviation = " " not in text and len(text) < 8 and sum(map(str.isupper, text)) > 3
    return is_abbreviation or phrases.is_all("degree", text.rstrip("®"))


def _is_name(phrases: Phrases, name: str) -> bool:
    return (
        1 < len(name) <= 60
        and name.count(" ") < 6
        and not _NOT_IN_NAMES.search(name)
        and not phrases.is_all("no_name", name)
    )
