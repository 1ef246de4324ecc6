"""The names that documentation tools give to the signature of a function or a class."""

import re
from functools import lru_cache

_NAMES = re.compile(
    r"(?<!\S)(?:sig|sig-object|code-header|memproto|memname|def-line|deffn|deftypefn|method-heading"
    r"|(?:func|method|class|cmd|field|constructor)synopsis|funcprototype"
    r"|(?:member|type|method|function|func|tsd|api|doc)[-_]?[sS]ignature)(?!\S)"
)


@lru_cache(maxsize=1024)
def is_signature(classes: str) -> bool:
    # Forums call a member's footer "signature" or "sig", but never with a second name like these.
    return classes != "sig" and bool(_NAMES.search(classes))
