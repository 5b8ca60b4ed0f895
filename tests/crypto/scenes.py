"""A small table with seeded secrets, and bytes that are not points of the group."""

from hashlib import shake_256
from itertools import count

from p2puno.crypto.challenges import Context
from p2puno.crypto.group import IDENTITY, add, card_point, random_scalar, total
from p2puno.crypto.keys import new_secret, public_key
from p2puno.crypto.masking import mask_known, remask
from p2puno.crypto.shuffle import ShuffleClaim, prove_shuffle, shuffle

FIELD = 2**255 - 19
ORDER_2 = (FIELD - 1).to_bytes(32, "little")
ORDER_4 = bytes(32)
ORDER_8 = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")


def bad_points(good):
    """What must be refused in the place of a good point, by name."""
    return {
        "the identity": IDENTITY,
        "a point off the curve": (2).to_bytes(32, "little"),
        "the identity with its sign set": (1 + 2**255).to_bytes(32, "little"),
        "the identity with y + p": (FIELD + 1).to_bytes(32, "little"),
        "a point with y + p": (FIELD + 3).to_bytes(32, "little"),
        "a point of order 2": ORDER_2,
        "a point of order 4": ORDER_4,
        "a point of order 8": ORDER_8,
        "a point of order 2L": add(good, ORDER_2),
        "a point of order 4L": add(good, ORDER_4),
        "a point of order 8L": add(good, ORDER_8),
    }


def seeded(seed):
    calls = count()
    return lambda size: shake_256(f"{seed}/{next(calls)}".encode()).digest(size)


def context(seat=0):
    return Context(bytes(range(32)), seat, bytes(range(32, 64)))


def points(numbers):
    return [card_point(number) for number in numbers]


class Table:
    def __init__(self, players=3, seed="table"):
        self.entropy = seeded(seed)
        self.secrets = [new_secret(self.entropy) for _ in range(players)]
        self.keys = [public_key(x) for x in self.secrets]
        self.key = total(self.keys)

    def known(self, numbers):
        return tuple(mask_known(point, self.key) for point in points(numbers))

    def masked(self, numbers, key):
        return tuple(remask(mask_known(m, key), key, random_scalar(self.entropy)) for m in points(numbers))

    def pile(self, numbers):
        return self.masked(numbers, self.key)

    def hand(self, numbers, seat=0):
        return self.masked(numbers, self.keys[seat])

    def shuffled(self, before, seat=0):
        after, secret = shuffle(before, self.key, self.entropy)
        proof = prove_shuffle(context(seat), self.key, before, after, secret, self.entropy)
        return ShuffleClaim(context(seat), self.key, before, after, proof)

    def chain(self, size):
        claims = []
        for seat in range(len(self.keys)):
            claims.append(self.shuffled(claims[-1].after if claims else self.known(range(size)), seat))
        return claims
