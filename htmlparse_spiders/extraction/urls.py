"""Resolving the URLs that a page holds."""

from urllib.parse import urljoin

_EDGE_CHARACTERS = "".join(map(chr, range(0x21)))


def resolve(base: str | None, reference: str) -> str:
    """`reference` made absolute; as written when there is no base or it is malformed."""
    reference = reference.strip(_EDGE_CHARACTERS)
    if not base:
        return reference
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference
