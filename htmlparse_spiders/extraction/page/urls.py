"""Resolving the URLs that a page holds."""

import re
from functools import lru_cache

from ada_url import join_url

_EDGE_CHARACTERS = "".join(map(chr, range(0x21)))
_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
# Most relative links: a place to start from, then characters that a browser leaves as they are.
_PLAIN = re.compile(r"(/(?!/)|#|(?:\.\./)*+(?=\w))([\w/.~!$&()*+,;=:@%?#-]*)", re.ASCII)


def resolve(base: str | None, reference: str) -> str:
    """`reference` made absolute as a browser does.

    It stays as written when it is absolute already, is malformed, or has no base.
    """
    reference = reference.strip(_EDGE_CHARACTERS)
    if not base or reference.startswith(("https:", "http:")) or _ABSOLUTE.match(reference):
        return reference
    try:
        plain = _PLAIN.fullmatch(reference)
        if plain and "/." not in (rest := f"/{plain[2]}") and "/%2" not in rest:
            return _start(base, plain[1]) + plain[2]
        return str(join_url(base, reference))
    except ValueError:
        return reference


@lru_cache(maxsize=32)
def _start(base: str, opening: str) -> str:
    return str(join_url(base, f"{opening}a"))[:-1]
