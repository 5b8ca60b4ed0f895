"""The shuffle and its proof, by themselves."""

import os
import sys
import time
from unittest.mock import patch

from p2puno.crypto import threads
from p2puno.crypto.challenges import Context
from p2puno.crypto.group import card_point
from p2puno.crypto.keys import new_secret, public_key
from p2puno.crypto.masking import decode_cards, encode_cards, mask_known
from p2puno.crypto.shuffle import ShuffleClaim, false_shuffles, prove_shuffle, shuffle
from tests.benchmark.unit import Figure, with_unit

DECK = 108
RUNS = 45


def proven_shuffle(seat, key, before):
    context = Context(bytes(32), seat, bytes(32))
    after, secret = shuffle(before, key, os.urandom)
    return ShuffleClaim(
        context, key, before, after, prove_shuffle(context, key, before, after, secret, os.urandom)
    )


def proven_chain(length):
    key = public_key(new_secret(os.urandom))
    claims = [proven_shuffle(0, key, tuple(mask_known(card_point(index), key) for index in range(DECK)))]
    for seat in range(1, length):
        claims.append(proven_shuffle(seat, key, claims[-1].after))
    return claims


def check_all(claims):
    if false_shuffles(claims, os.urandom):
        raise RuntimeError("an honest shuffle was refused")


def sample(work):
    """The CPU time of all threads in M, and the wall time as a share of it."""

    def timed():
        cpu, wall = time.process_time(), time.perf_counter()
        work()
        return time.process_time() - cpu, time.perf_counter() - wall

    (cpu, wall), unit = with_unit(timed)
    return cpu / unit, wall / cpu


def measure(name, work, at_most=None, wall_at_most=None):
    work()  # fills the caches
    cpu, wall = zip(*(sample(work) for _ in range(RUNS)), strict=True)
    yield Figure(f"{name}, CPU", cpu, "M", at_most)
    yield Figure("  wall time over CPU time", wall, at_most=wall_at_most)
    # Where two cores are halves of one physical core, the same calls take more CPU time side by side.
    with patch.object(threads, "MIN_ITEMS", sys.maxsize):
        yield Figure("  CPU when kept to one thread, as M is", [sample(work)[0] for _ in range(RUNS)], "M")


def figures():
    chain = proven_chain(10)
    # From the middle of a chain: the first is cheaper, since all its inputs have A = G.
    middle = chain[1]
    yield from measure(
        "Shuffle 108 cards and prove it", lambda: proven_shuffle(1, middle.key, middle.before), 1100, 0.6
    )
    yield from measure("Check one such proof", lambda: check_all([middle]), 620, 0.6)
    yield from measure("Check a chain of ten", lambda: check_all(chain), 2800, 0.6)
    data = encode_cards(middle.after)
    yield from measure("Check the points of a list as it arrives", lambda: decode_cards(data, DECK))
