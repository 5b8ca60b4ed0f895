"""What the proofs cost, in units of M: one variable-base multiplication and one addition through PyNaCl.

Run from the top of the repository: python -m tests.benchmark.proofs
"""

import os
import statistics
import sys
import time
from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

from nacl import bindings

from p2puno.crypto import group, threads
from p2puno.crypto.challenges import Context
from p2puno.crypto.group import card_point, encode_scalars, total
from p2puno.crypto.keys import check_key, new_secret, public_key, reveal_key
from p2puno.crypto.masking import (
    check_shares,
    decode_cards,
    encode_cards,
    make_shares,
    mask_known,
    read_shares,
    strip,
    unmask,
)
from p2puno.crypto.shuffle import ShuffleClaim, false_shuffles, prove_shuffle, shuffle

DECK = 108
HAND = 7
PLAYERS = 10
WALL_TARGET = 0.6
SODIUM_CALLS = [name for name in vars(group) if name.startswith("_sodium_")]


class Sample(NamedTuple):
    cpu_seconds: float  # of all threads
    wall_seconds: float
    unit_seconds: float  # M, timed just before and just after

    @property
    def cpu_m(self):
        return self.cpu_seconds / self.unit_seconds

    @property
    def wall_share(self):
        return self.wall_seconds / self.cpu_seconds


def unit_seconds(calls=300):
    """The CPU time of M."""
    scalar = encode_scalars([new_secret(os.urandom)])
    point = running = public_key(new_secret(os.urandom))
    start = time.process_time()
    for _ in range(calls):
        product = bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
        running = bindings.crypto_core_ed25519_add(running, product)
    return (time.process_time() - start) / calls


def measure(work, runs):
    """Samples of `work()`, after one run that fills the caches. Each has its own M, since clocks drift."""
    work()
    samples = []
    before = unit_seconds()
    for _ in range(runs):
        cpu, wall = time.process_time(), time.perf_counter()
        work()
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        after = unit_seconds()
        samples.append(Sample(cpu, wall, (before + after) / 2))
        before = after
    return samples


def one_thread():
    """A context in which all work stays in the caller's thread, as it does while M is timed.

    Where two cores are halves of one physical core, the same calls take more CPU time side by side.
    """
    return patch.object(threads, "MIN_ITEMS", sys.maxsize)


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


def context(seat):
    return Context(bytes(32), seat, bytes(32))


def new_deck(key):
    return tuple(mask_known(card_point(index), key) for index in range(DECK))


def proven_shuffle(seat, key, before):
    after, secret = shuffle(before, key, os.urandom)
    proof = prove_shuffle(context(seat), key, before, after, secret, os.urandom)
    return ShuffleClaim(context(seat), key, before, after, proof)


def proven_chain(key, length):
    claims = [proven_shuffle(0, key, new_deck(key))]
    for seat in range(1, length):
        claims.append(proven_shuffle(seat, key, claims[-1].after))
    return claims


def check_all(claims):
    if false_shuffles(claims, os.urandom):
        raise RuntimeError("an honest shuffle was refused")


def shuffle_and_prove(runs=9):
    key = public_key(new_secret(os.urandom))
    before = proven_chain(key, 1)[0].after
    return measure(lambda: proven_shuffle(1, key, before), runs)


def check_one(runs=9):
    """A proof from the middle of a chain: the first is cheaper, since all its inputs have A = G."""
    claims = proven_chain(public_key(new_secret(os.urandom)), 2)[1:]
    return measure(lambda: check_all(claims), runs)


def check_chain(runs=9):
    claims = proven_chain(public_key(new_secret(os.urandom)), PLAYERS)
    return measure(lambda: check_all(claims), runs)


def decode_list(runs=9):
    """Paid for each list when it arrives, a step or more before its proof."""
    data = encode_cards(proven_chain(public_key(new_secret(os.urandom)), 1)[0].after)
    return measure(lambda: decode_cards(data, DECK), runs)


def deal(runs=5):
    """One peer's card cryptography at a table of ten, from the keys to its hand and the first discard."""
    secrets = [new_secret(os.urandom) for _ in range(PLAYERS)]
    keys = [public_key(x) for x in secrets]
    reveals = [reveal_key(context(seat), x, os.urandom) for seat, x in enumerate(secrets)]
    claims = proven_chain(total(keys), PLAYERS)
    drawn = claims[-1].after[: PLAYERS * HAND + 1]
    owed = [tuple(card for i, card in enumerate(drawn) if i // HAND != seat) for seat in range(PLAYERS)]
    notes = [make_shares(context(seat), x, owed[seat], os.urandom) for seat, x in enumerate(secrets)]
    deck = {card_point(index) for index in range(DECK)}

    def work():
        reveal_key(context(0), secrets[0], os.urandom)
        key = total(check_key(context(seat), data) for seat, data in enumerate(reveals))
        proven_shuffle(0, key, new_deck(key))
        for claim in claims:
            decode_cards(encode_cards(claim.after), DECK)
        check_all(claims)
        own = read_shares(make_shares(context(0), secrets[0], owed[0], os.urandom), len(owed[0]))
        others = (
            check_shares(context(seat), keys[seat], owed[seat], notes[seat]) for seat in range(1, PLAYERS)
        )
        shares = {card: [] for card in drawn}
        for cards, published in zip(owed, [own, *others], strict=True):
            for card, share in zip(cards, published, strict=True):
                shares[card].append(share)
        stripped = [strip(card, shares[card]) for card in drawn]
        if not {unmask(card, secrets[0]) for card in stripped[:HAND]} <= deck:
            raise RuntimeError("the hand did not open")

    return measure(work, runs)


# What is measured, its function, and its target in M.
ROWS = [
    ("Shuffle 108 cards and prove it", shuffle_and_prove, 1100),
    ("Check one such proof", check_one, 620),
    ("Check a chain of ten", check_chain, 2800),
    ("Decode a list of 108", decode_list, None),
    ("Ten players' deal, cards only", deal, None),
]


def main():
    print(f"M = {unit_seconds(2000) * 1e3:.3f} ms. Medians, with the least and the most.")
    line = "{:32}{:>7}{:>20}{:>20}{:>20}".format
    print(line("CPU in M", "target", "one thread", "two threads", f"wall/CPU <= {WALL_TARGET}"))
    for name, function, target in ROWS:
        with one_thread():
            alone = spread([sample.cpu_m for sample in function()], ".0f")
        samples = function()
        cpu = spread([sample.cpu_m for sample in samples], ".0f")
        print(line(name, target or "", alone, cpu, spread([sample.wall_share for sample in samples], ".2f")))


def spread(values, style):
    return f"{statistics.median(values):{style}} ({min(values):{style}}-{max(values):{style}})"


if __name__ == "__main__":
    main()
