"""Proof that every card of a hand is in a public set, which shows none of them.

The owner shuffles the allowed cards under their own key, with the hand's cards first, and proves that each
of those entries minus the hand's entry masks zero. With one allowed card there is nothing to shuffle.
"""

from collections.abc import Sequence

from p2puno.crypto import bayer_groth
from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import (
    ELEMENT_BYTES,
    FALSE_PROOF,
    Entropy,
    G,
    Invalid,
    Point,
    check_length,
    sub,
)
from p2puno.crypto.keys import public_key
from p2puno.crypto.masking import CARD_BYTES, Cards, decode_cards, encode_cards, mask_known, unmask
from p2puno.crypto.relations import Equation, check_relation, multiple, prove_relation
from p2puno.crypto.shuffle import random_permutation, rearrange


def prove_within(ctx: Context, x: int, hand: Cards, allowed: Sequence[Point], entropy: Entropy) -> bytes:
    """The hand is under the key of x alone. `ValueError` if it holds a card that isn't allowed."""
    unused = {point: index for index, point in enumerate(allowed)}
    try:
        held = [unused.pop(unmask(card, x)) for card in hand]
    except KeyError:
        raise ValueError("the hand is not within the allowed cards") from None
    if not hand:
        return b""
    rest = [index for index in random_permutation(len(allowed), entropy) if index not in held]
    return _prove(ctx, x, hand, allowed, held + rest, entropy)


def check_within(
    ctx: Context, key: Point, hand: Cards, allowed: Sequence[Point], data: bytes, entropy: Entropy
) -> None:
    n = len(allowed)
    if len(hand) > n:
        raise Invalid(FALSE_PROOF)
    if not hand:
        check_length(data, 0)
        return
    challenger, before = _begin(ctx, key, hand, allowed)
    if n < bayer_groth.MIN_CARDS:
        check_relation(challenger, _matches(key, hand, before), 1, data)
        return
    check_length(data, 2 * n + bayer_groth.proof_elements(n) + 2)
    start, end = n * CARD_BYTES, len(data) - 2 * ELEMENT_BYTES
    after = decode_cards(data[:start], n)
    shuffled = bayer_groth.equations(challenger, key, before, after, data[start:end])
    challenger.absorb(data[start:end])
    check_relation(challenger, _matches(key, hand, after), 1, data[end:])
    if not bayer_groth.all_hold(shuffled, entropy):
        raise Invalid(FALSE_PROOF)


def _prove(
    ctx: Context, x: int, hand: Cards, allowed: Sequence[Point], order: Sequence[int], entropy: Entropy
) -> bytes:
    key = public_key(x)
    challenger, before = _begin(ctx, key, hand, allowed)
    if len(allowed) < bayer_groth.MIN_CARDS:
        return prove_relation(challenger, _matches(key, hand, before), [x], entropy)
    after, rho = rearrange(before, key, order, entropy)
    proof = bayer_groth.prove(challenger, key, before, after, order, rho, entropy)
    challenger.absorb(proof)
    return encode_cards(after) + proof + prove_relation(challenger, _matches(key, hand, after), [x], entropy)


def _begin(ctx: Context, key: Point, hand: Cards, allowed: Sequence[Point]) -> tuple[Challenger, Cards]:
    challenger = Challenger(b"within", ctx, key, encode_cards(hand), b"".join(allowed))
    return challenger, tuple(mask_known(point, key) for point in allowed)


def _matches(key: Point, hand: Cards, entries: Cards) -> list[Equation]:
    """Two entries hold one card exactly when the difference of their B is x times that of their A."""
    pairs = zip(entries[: len(hand)], hand, strict=True)
    return [
        multiple(key, G),
        *(multiple(sub(entry.b, card.b), sub(entry.a, card.a)) for entry, card in pairs),
    ]
