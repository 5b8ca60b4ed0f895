"""ElGamal-masked cards, and the shares that take one player's layer off them."""

from collections.abc import Iterable
from typing import NamedTuple

from p2puno.crypto import threads
from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import ELEMENT_BYTES, Entropy, G, Point, add, decode_point, mul, split, sub, total
from p2puno.crypto.keys import public_key
from p2puno.crypto.relations import check_relation, multiple, prove_relation, received_multiples


class Masked(NamedTuple):
    """(r·G, M + r·Y): the card M under the key Y."""

    a: Point
    b: Point


Cards = tuple[Masked, ...]

CARD_BYTES = 2 * ELEMENT_BYTES


def mask_known(point: Point, key: Point) -> Masked:
    """A card that everybody knows, ready for a shuffle: r = 1."""
    return Masked(G, add(point, key))


def remask(card: Masked, key: Point, r: int) -> Masked:
    """The same card, unrecognisable to whoever knows neither r nor the key's secret."""
    return Masked(add(card.a, mul(r, G)), add(card.b, mul(r, key)))


def strip(card: Masked, shares: Iterable[Point]) -> Masked:
    """The card without the layers of these shares. With none left, `b` is the card's point."""
    return Masked(card.a, sub(card.b, total(shares)))


def unmask(card: Masked, x: int) -> Point:
    """The point of a card that is under the key of x alone."""
    return sub(card.b, mul(x, card.a))


def points_of(cards: Iterable[Masked]) -> list[Point]:
    return [point for card in cards for point in card]


def cards_of(points: Iterable[Point]) -> Cards:
    rest = iter(points)
    return tuple(Masked(a, b) for a, b in zip(rest, rest, strict=True))


def encode_cards(cards: Iterable[Masked]) -> bytes:
    return b"".join(points_of(cards))


def decode_cards(data: bytes, count: int) -> Cards:
    return cards_of(threads.each(decode_point, split(data, 2 * count)))


def make_shares(ctx: Context, x: int, cards: Cards, entropy: Entropy) -> bytes:
    """x·A for each card, and one proof for all of them."""
    bases = [card.a for card in cards]
    shares = threads.each(lambda base: mul(x, base), bases)
    equations = [multiple(public_key(x), G), *map(multiple, shares, bases)]
    return b"".join(shares) + prove_relation(Challenger(b"shares", ctx), equations, [x], entropy)


def check_shares(ctx: Context, key: Point, cards: Cards, data: bytes) -> tuple[Point, ...]:
    shares = tuple(split(data, len(cards) + 2)[: len(cards)])
    equations = [multiple(key, G), *received_multiples(shares, [card.a for card in cards])]
    check_relation(Challenger(b"shares", ctx), equations, 1, data[len(cards) * ELEMENT_BYTES :])
    return shares
