"""Randomness that belongs to an item, so that adding or removing other items moves nothing."""

import hashlib


def draw(*key: object) -> float:
    """A number in [0, 1) that depends on the key alone."""
    digest = hashlib.sha256("\x1f".join(map(str, key)).encode(errors="replace")).digest()
    return int.from_bytes(digest[:6]) / 2**48
