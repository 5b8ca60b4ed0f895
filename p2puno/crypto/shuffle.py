"""Shuffling masked cards, proving it later, and checking a chain of such proofs as one batch."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from p2puno.crypto import bayer_groth, threads
from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import (
    FALSE_PROOF,
    MAX_CARDS,
    Entropy,
    Invalid,
    Point,
    decode_scalar,
    encode_scalars,
    random_below,
    random_scalar,
    split,
)
from p2puno.crypto.masking import Cards, remask
from p2puno.crypto.stock import Stock

# A stored secret is this byte, the order (a byte for each card), then the remasking scalars.
SECRET_VERSION = b"\x01"


class ShuffleClaim(NamedTuple):
    """That `after` holds the cards of `before`, both under `key`."""

    ctx: Context
    key: Point
    before: Cards
    after: Cards
    proof: bytes


def random_permutation(n: int, entropy: Entropy) -> list[int]:
    """0 … n − 1 in a uniformly random order (Fisher–Yates)."""
    order = list(range(n))
    for last in range(n - 1, 0, -1):
        other = random_below(last + 1, entropy)
        order[last], order[other] = order[other], order[last]
    return order


def rearrange(cards: Cards, key: Point, order: Sequence[int], entropy: Entropy) -> tuple[Cards, list[int]]:
    """cards[order[i]] + Enc(0; ρᵢ) for each i, and the fresh ρ."""
    rho = [random_scalar(entropy) for _ in order]
    return tuple(threads.each(lambda i: remask(cards[order[i]], key, rho[i]), range(len(order)))), rho


def shuffle(cards: Cards, key: Point, entropy: Entropy) -> tuple[Cards, bytes]:
    """The shuffled cards, and the secret to keep for `prove_shuffle`."""
    if not bayer_groth.MIN_CARDS <= len(cards) <= MAX_CARDS:
        raise ValueError(f"a shuffle takes {bayer_groth.MIN_CARDS} to {MAX_CARDS} cards, not {len(cards)}")
    order = random_permutation(len(cards), entropy)
    after, rho = rearrange(cards, key, order, entropy)
    return after, SECRET_VERSION + bytes(order) + encode_scalars(rho)


def prove_shuffle(
    ctx: Context,
    key: Point,
    before: Cards,
    after: Cards,
    secret: bytes,
    entropy: Entropy,
    stock: Stock | None = None,
) -> bytes:
    """`ValueError` if the secret is not one that `shuffle` could give for so many cards."""
    order, rho = _read_secret(secret, len(before))
    nonces = stock.take(len(before)) if stock else None
    return bayer_groth.prove(Challenger(b"shuffle", ctx), key, before, after, order, rho, entropy, nonces)


def check_shuffle(claim: ShuffleClaim, entropy: Entropy) -> None:
    """One claim, with the reason if it fails."""
    if not bayer_groth.all_hold(_equations(claim), entropy):
        raise Invalid(FALSE_PROOF)


def false_shuffles(claims: Sequence[ShuffleClaim], entropy: Entropy) -> list[int]:
    """The indexes of the claims that fail, in order. The entropy must be unknown to the provers."""
    failed = []
    batch = {}
    for index, claim in enumerate(claims):
        try:
            batch[index] = _equations(claim)
        except Invalid:
            failed.append(index)
    if not bayer_groth.all_hold(chain.from_iterable(batch.values()), entropy):
        failed += [i for i in batch if len(batch) == 1 or not bayer_groth.all_hold(batch[i], entropy)]
    return sorted(failed)


def _equations(claim: ShuffleClaim) -> list[bayer_groth.Terms]:
    challenger = Challenger(b"shuffle", claim.ctx)
    return bayer_groth.equations(challenger, claim.key, claim.before, claim.after, claim.proof)


def _read_secret(secret: bytes, n: int) -> tuple[list[int], list[int]]:
    version, order, scalars = secret[:1], list(secret[1 : 1 + n]), secret[1 + n :]
    if version != SECRET_VERSION or sorted(order) != list(range(n)):
        raise ValueError(f"not the secret of a shuffle of {n} cards")
    try:
        return order, [decode_scalar(scalar) for scalar in split(scalars, n)]
    except Invalid:
        raise ValueError("the secret of a shuffle is damaged") from None
