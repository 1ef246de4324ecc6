"""Short hashes. Stores hold them, so the recipe must not change."""

from collections.abc import Iterable
from hashlib import blake2b


def digest(parts: Iterable[str]) -> bytes:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).digest()
