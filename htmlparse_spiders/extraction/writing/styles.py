"""What an inline style, or a utility class, says of an element's text."""

import re
from functools import lru_cache
from typing import NamedTuple

_FORMATS = {
    "s": re.compile(r"text-decoration(?:-line)?:[^;]*line-through"),
    "strong": re.compile(r"font-weight:(?:bold|[6-9]00)"),
    "em": re.compile(r"font-style:italic"),
    "sup": re.compile(r"vertical-align:super"),
    "sub": re.compile(r"vertical-align:sub"),
}
_UNDONE = {
    "strong": re.compile(r"font-weight:(?:normal|[1-4]00)"),
    "em": re.compile(r"font-style:normal"),
}
_STRUCK_NAME = re.compile(
    r"(?<![\w:-])(?:[\w-]*line-through|strike(?:-?(?:through|out))?|crossed-out"
    r"|(?:old|was)[-_]?price|price[-_]*(?:old|was))(?![\w-])"
)
# Most elements have none of these, and pay for no more.
_STYLE_HINT = re.compile("font-[ws]|through|vertical|white-s|FONT|THROUGH|WHITE")
_NAME_HINT = re.compile("through|strike|crossed|rice|pre-")
_WHITE_SPACE = re.compile(r"white-space:(pre-|break-spaces)?")
_LINES_NAME = re.compile(r"(?<![\w:])(?:whitespace-)?pre-(?:wrap|line)(?![\w-])")


class Style(NamedTuple):
    formats: tuple[str, ...]
    """The tags that would have the same effect."""
    undone: tuple[str, ...]
    """Online editors wrap what is pasted in a `<b>` whose style says that it is not bold."""
    keeps_lines: bool | None
    """Whether a line break in the source is one on the screen. None if it does not say."""


@lru_cache(maxsize=4096)
def style_of(declarations: str, classes: str) -> Style | None:
    """None for one that says nothing of these."""
    if not (_STYLE_HINT.search(declarations) or _NAME_HINT.search(classes)):
        return None
    declarations, classes = "".join(declarations.lower().split()), classes.lower()
    formats = [tag for tag, pattern in _FORMATS.items() if pattern.search(declarations)]
    undone = tuple(tag for tag, pattern in _UNDONE.items() if pattern.search(declarations))
    if _STRUCK_NAME.search(classes):
        formats.append("s")
    space = _WHITE_SPACE.search(declarations)
    keeps_lines = bool(space[1]) if space else True if _LINES_NAME.search(classes) else None
    is_plain = not (formats or undone) and keeps_lines is None
    return None if is_plain else Style(tuple(formats), undone, keeps_lines)
