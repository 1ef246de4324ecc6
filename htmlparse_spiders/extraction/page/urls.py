"""Resolving the URLs that a page holds."""

import re
from functools import lru_cache

from ada_url import join_url

_EDGE_CHARACTERS = "".join(map(chr, range(0x21)))
_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
# Most relative links: a path from the root, in characters that a browser leaves as they are.
_PLAIN_PATH = re.compile(r"/(?!/)[\w/.~!$&()*+,;=:@%?#-]*", re.ASCII)


def resolve(base: str | None, reference: str) -> str:
    """`reference` made absolute as a browser does.

    It stays as written when it is absolute already, is malformed, or has no base.
    """
    reference = reference.strip(_EDGE_CHARACTERS)
    if not base or reference.startswith(("https:", "http:")) or _ABSOLUTE.match(reference):
        return reference
    try:
        if _PLAIN_PATH.fullmatch(reference) and "/." not in reference and "/%2" not in reference:
            return _root(base) + reference
        return str(join_url(base, reference))
    except ValueError:
        return reference


@lru_cache(maxsize=16)
def _root(base: str) -> str:
    return str(join_url(base, "/"))[:-1]
