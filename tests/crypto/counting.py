"""Counting the calls to libsodium's group functions."""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from p2puno.crypto import group

SODIUM_CALLS = [name for name in vars(group) if name.startswith("_sodium_")]


@contextmanager
def counted_calls():
    """Yields a Counter of the calls to libsodium's group functions, filled in when the block ends."""
    names, counts = [], Counter()

    def counting(name):
        function = getattr(group, name)

        def call(*arguments):
            names.append(name)  # unlike `+= 1`, safe in two threads
            return function(*arguments)

        return call

    with patch.multiple(group, **{name: counting(name) for name in SODIUM_CALLS}):
        yield counts
    counts.update(name.removeprefix("_sodium_") for name in names)
