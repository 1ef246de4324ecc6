"""Reading the JSON in a script element, with the mistakes that sites make in it."""

import json
import math
import re
from typing import Any

from htmlparse_spiders.extraction.page.tree import unescape

_OPENING = re.compile(r"[{\[]")
_NEXT_VALUE = re.compile(r"[\s,;]*+(?=[{\[])")
_COMMENT = r"/\*.*?(?:\*/|$)|//[^\n]*+"
# A string ends at a quote that JSON's punctuation follows; other quotes belong to its text.
_MISTAKE = re.compile(
    r'"(?P<text>(?:[^"\\]|\\.|"(?!\s*+(?:[:}\]]|,\s*+["{}\[\]/\d]|/[/*]|$)))*+)"?'
    rf"|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\],])",
    re.S,
)
_IN_STRING = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\\'|["\\]')
_LONGEST_NUMBER = 30


def _number(text: str) -> int | float | str:
    """One that other JSON readers could not take stays text."""
    if len(text) > _LONGEST_NUMBER:
        return text
    if text.lstrip("-").isdecimal():
        return int(text) if abs(int(text)) < 2**63 else text
    return float(text) if math.isfinite(float(text)) else text


# Raw line breaks in strings are allowed.
_DECODER = json.JSONDecoder(
    strict=False, parse_int=_number, parse_float=_number, parse_constant=str
)


def json_values(source: str) -> list[Any]:
    """The objects and arrays in `source`, past a comment or CDATA wrapper; [] if beyond repair."""
    if not (opening := _OPENING.search(source.replace("<![CDATA[", " " * 9, 1))):
        return []
    source = source[opening.start() :]
    if values := _decoded(source):
        return values
    if '"' not in source:
        source = unescape(source)
    return _decoded(_MISTAKE.sub(_mended, source))


def _decoded(source: str) -> list[Any]:
    values, position = [], 0
    try:
        while gap := _NEXT_VALUE.match(source, position):
            value, position = _DECODER.raw_decode(source, gap.end())
            values.append(value)
    except (ValueError, RecursionError):
        pass
    return values


def _mended(match: re.Match[str]) -> str:
    if match["text"] is None:
        return ""
    text = _IN_STRING.sub(
        lambda part: part[1] or ("'" if part[0] == "\\'" else f"\\{part[0]}"), match["text"]
    )
    return f'"{text}"'
