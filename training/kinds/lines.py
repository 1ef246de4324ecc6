"""The messages that variants show: our own, and MediaWiki's in many languages."""

import json
import re
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_CATALOGUES = Path("/usr/share/mediawiki/languages/i18n")
_LANGUAGES = """en de fr es it nl pt ru ja zh-hans zh-hant pl tr sv da nb cs el ko ar uk fi hu id vi
    he ro th fa hi bg sk hr ca""".split()  # noqa: SIM905
# The keys of a heading and of its text.
_MESSAGES = {
    "soft_error": """nosuchspecialpage:nospecialpagetext nopagetitle:nopagetext
        errorpagetitle:generic-pool-error internalerror:view-pool-error
        databaseerror:databaseerror-text dberr-problems:dberr-again readonly:readonlytext
        nosuchaction:nosuchactiontext errorpagetitle:missing-revision""",
    "login_form": "exception-nologin:exception-nologin-text loginreqtitle:loginreqpagetext",
    "listing": "searchresults:searchresults searchresults-title:searchresults",
}
_BAD_NEWS = re.compile(
    r"error|not|sorry|log|fail|invalid|again|no |block|delet|wait|page|[$<{\[*]", re.I
)
_MARKUP = re.compile(r"<.*?>|\[\[.*?\]\]|\{\{.*?\}\}|\$\d")
_PLAIN_A_LANGUAGE = 14


class Line(NamedTuple):
    language: str
    heading: str
    paragraphs: list[str]


def lines_by_fold() -> dict[tuple[int, str], list[Line]]:
    """Under a fold and a kind. A message has one fold, so a held-out page has unseen words."""
    found = defaultdict(list)
    own = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    for kind, rows in own.items():
        for number, row in enumerate(rows.splitlines()):
            language, heading, text = (part.strip() for part in row.split("|"))
            line = Line(language, heading, [part for part in text.split(" / ") if part])
            found[number % 5, kind] += [line] * 4  # or the translations would swamp them
    for key, kind, line in _translations():
        found[zlib.crc32(key.encode()) % 5, kind].append(line)
    return found


def _translations() -> Iterator[tuple[str, str, Line]]:
    """Harmless messages too, or a language's every word would look like bad news."""
    english = json.loads((_CATALOGUES / "en.json").read_text("utf-8"))
    plain = [k for k, v in english.items() if isinstance(v, str) and not _BAD_NEWS.search(k + v)]
    headings = [key for key in plain if 12 < len(english[key]) < 30]
    texts = [key for key in plain if 60 < len(english[key]) < 300]
    for number, language in enumerate(_LANGUAGES):
        said = json.loads((_CATALOGUES / f"{language}.json").read_text("utf-8"))
        pairs = [
            (kind, *pair.split(":")) for kind, keys in _MESSAGES.items() for pair in keys.split()
        ]
        for at in range(number * 7, number * 7 + _PLAIN_A_LANGUAGE):
            pairs.append(("article", headings[at % len(headings)], texts[at % len(texts)]))
        for kind, heading, text in pairs:
            if heading in said and text in said:
                paragraphs = [part for part in _MARKUP.sub("", said[text]).splitlines() if part]
                yield text, kind, Line(language[:2], _MARKUP.sub("", said[heading]), paragraphs)
