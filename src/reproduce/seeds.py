"""The one way from a run's seed to the seed of a random choice."""

import hashlib
import json


def seed_for(seed: int, purpose: str, *indices: int | str) -> int:
    """A seed for NumPy, torch or the library, unrelated to that of any other purpose or index.

    >>> seed_for(0, "batch order", 1) == seed_for(1, "batch order", 0)
    False
    """
    key = json.dumps([seed, purpose, *indices], default=int)
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4])
