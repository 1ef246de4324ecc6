"""The names that documentation tools give to the signature of a function or a class."""

import re
from functools import lru_cache

# These lay one signature out over several blocks or the cells of a table.
SPREAD_SIGNATURES = "memproto funcprototype-table method-heading qmlproto"
_NAMES = re.compile(
    r"sig-object|code-header|memproto|def-line|deffn|deftypefn|method-heading"
    r"|func-head|qmlproto"
    r"|(?:func|method|class|cmd|field|constructor)synopsis|funcprototype(?:-table)?"
    r"|(?:member|type|method|function|func|tsd|api|doc)[-_]?[sS]ignature"
)
_LISTS = re.compile(
    r"(?<!\S)(?:py|cpp|js|def|function|(?:class|static)?method|class|attribute|macro"
    r"|cmdoption)(?!\S)"
)
# These also name a forum member's footer or a person's card, so the text must look the part.
_LOOSE_NAMES = frozenset({"sig", "signature", "fn", "src", "function", "prototype", "declaration"})
_DECLARATION = re.compile(
    r"[^.!?]{0,80}[\w.]{0,99}\w(?:\(.*\)| :: )|(?:data|(?:new)?type|class|struct) [A-Z(]"
)


@lru_cache(maxsize=1024)
def is_signature_name(classes: str) -> bool:
    return any(map(_NAMES.fullmatch, classes.split()))


def is_signature(tag: str, classes: str, parent_classes: str, text: str) -> bool:
    if tag == "dt" and _LISTS.search(parent_classes):
        return True
    if not classes:
        return False
    is_loose = not _LOOSE_NAMES.isdisjoint(classes.split())
    return is_signature_name(classes) or bool(is_loose and _DECLARATION.match(text[:400]))
