"""A fast group with no secrecy at all, for simulations: the integers modulo L under addition.

Every proof runs unchanged in it and still refuses a false statement. Points made inside `stand_in_group()`
mean nothing outside it, and the other way round; only G and the identity keep their bytes.
"""

import sys
from contextlib import contextmanager
from unittest.mock import patch

from p2puno.crypto import group, threads
from p2puno.crypto.group import BAD_POINT, IDENTITY, G, Invalid, L

OFFSET = int.from_bytes(G, "little") - 1


def encode(number):
    number %= L
    return (OFFSET + number).to_bytes(32, "little") if number else IDENTITY


def is_valid(point):
    return len(point) == 32 and 0 < int.from_bytes(point, "little") - OFFSET < L


def logarithm(point):
    number = int.from_bytes(point, "little") - OFFSET
    if 0 < number < L and len(point) == 32:
        return number
    if point == IDENTITY:
        return 0
    raise Invalid(BAD_POINT)


@contextmanager
def stand_in_group():
    replaced = patch.multiple(
        group,
        _sodium_add=lambda p, q: encode(logarithm(p) + logarithm(q)),
        _sodium_sub=lambda p, q: encode(logarithm(p) - logarithm(q)),
        _sodium_mul=lambda scalar, point: encode(scalar * logarithm(point)),
        _sodium_mul_base=encode,
        _sodium_is_valid=is_valid,
    )
    group.hash_to_point.cache_clear()
    try:
        # Python's integers hold the GIL, so a second thread would only be in the way.
        with replaced, patch.object(threads, "MIN_ITEMS", sys.maxsize):
            yield
    finally:
        group.hash_to_point.cache_clear()
