"""Working out the formulas that people build links with: joined text, cells and HYPERLINK."""

import re
from collections.abc import Callable
from urllib.parse import quote

from openpyxl.utils.cell import column_index_from_string

from htmlparse_spiders.inputs.cells import Link

Place = tuple[int, int]
"""A row and a column, each from 1."""

_MAX_TEXT = 32_767  # as in Excel
_TOKEN = re.compile(r""""(?:[^"]|"")*"|'[^']*'|[\w.$]+|\S""")
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")


class Unknown(Exception):
    """Only a spreadsheet program could work it out."""


def evaluate(formula: str, saved: str | None, text_at: Callable[[Place], str]) -> str:
    """The cell's text, or its Link. `saved` is the result in the file, which is a link's label."""
    tokens = [each.removeprefix("_xlfn.") for each in _TOKEN.findall(formula)[1:]]
    calls = [at for at, token in enumerate(tokens) if token.upper() == "HYPERLINK"]
    if not calls:
        return _value(tokens, text_at) if saved is None else saved
    if saved == "" and calls[0]:  # as from IF(A2="", "", HYPERLINK(...))
        return ""
    arguments, _ = _arguments(tokens, calls[0] + 1)
    if len(calls) > 1:
        raise Unknown
    if saved is not None and arguments[0] == arguments[-1]:
        return saved
    target = _value(arguments[0], text_at)
    try:
        return Link.or_label(target, saved or _value(arguments[-1], text_at))
    except Unknown:
        return target


def _value(tokens: list[str], text_at: Callable[[Place], str]) -> str:
    """Of terms joined by "&"."""
    text, at = "", 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if tokens[at : at + 1] == ["("] and token.isidentifier():
            arguments, at = _arguments(tokens, at)
            text += _call(token.upper(), [_value(each, text_at) for each in arguments])
        elif token[0] == '"':
            text += token[1:-1].replace('""', '"')
        elif token.isdecimal():
            text += token
        elif found := _REFERENCE.fullmatch(token):
            text += text_at((int(found[2]), column_index_from_string(found[1])))
        else:
            raise Unknown
        if tokens[at : at + 1] not in ([], ["&"]) or len(text) > _MAX_TEXT:
            raise Unknown
        at += 1
    return text


def _arguments(tokens: list[str], opening: int) -> tuple[list[list[str]], int]:
    """Each argument's tokens, and the place after the closing bracket."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for at in range(opening + 1, len(tokens)):
        if not depth and tokens[at] == ")":
            return arguments, at + 1
        if not depth and tokens[at] in (",", ";"):
            arguments.append([])
        else:
            depth += (tokens[at] == "(") - (tokens[at] == ")")
            arguments[-1].append(tokens[at])
    raise Unknown


def _call(name: str, arguments: list[str]) -> str:
    match name, arguments:
        case "CONCAT" | "CONCATENATE", _:
            return "".join(arguments)
        case "ENCODEURL", [text]:
            return quote(text, safe="")
        case "LOWER", [text]:
            return text.lower()
        case "UPPER", [text]:
            return text.upper()
        case "TRIM", [text]:
            return " ".join(text.split())
        case "SUBSTITUTE", [text, old, new] if old and text.count(old) * len(new) <= _MAX_TEXT:
            return text.replace(old, new)
    raise Unknown
