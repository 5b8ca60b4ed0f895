"""The shuffle argument of Bayer and Groth (Eurocrypt 2012), with the list as a single row.

The names are those of protocol/proofs.md, with `_` for a prime. Lists here count from 0, and π from 1.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from p2puno.crypto.challenges import Challenger
from p2puno.crypto.group import (
    FALSE_PROOF,
    IDENTITY,
    MAX_CARDS,
    WRONG_LENGTH,
    Entropy,
    G,
    Invalid,
    L,
    Point,
    add,
    decode_point,
    decode_scalar,
    encode_scalars,
    generators,
    mul,
    random_below,
    random_scalar,
    split,
    total,
    weighted_total,
)
from p2puno.crypto.masking import Cards, encode_cards

MIN_CARDS = 2  # with one card, w₁ = u₁ and w_N = 0 would leave nothing to hide the witness
WEIGHT_BITS = 128

# An equation, as the terms scalar·point that must add up to the identity.
Terms = list[tuple[int, Point]]


class Nonces(NamedTuple):
    """A prover's random values, and the commitments that depend on nothing else. For one proof only."""

    scalars: list[int]
    u: list[int]
    v: list[int]
    w: list[int]
    c_u: Point
    c_1: Point
    c_v: Point

    def __repr__(self) -> str:
        return "<secret nonces>"


def draw_nonces(n: int, entropy: Entropy) -> Nonces:
    scalars = [random_scalar(entropy) for _ in range(7)]
    _, _, r_u, r_v, s_1, _, _ = scalars
    u = [random_scalar(entropy) for _ in range(n)]
    v = [random_scalar(entropy) for _ in range(n)]
    w = [u[0], *(random_scalar(entropy) for _ in range(n - 2)), 0]
    c_u = weighted_total(_com(u, r_u))
    c_1 = weighted_total(_com([-w[i] * u[i + 1] for i in range(n - 1)], s_1))
    return Nonces(scalars, u, v, w, c_u, c_1, weighted_total(_com(v, r_v)))


def proof_elements(n: int) -> int:
    return 3 * n + 12


def prove(
    challenger: Challenger,
    key: Point,
    before: Cards,
    after: Cards,
    order: Sequence[int],
    rho: Sequence[int],
    entropy: Entropy,
    nonces: Nonces | None = None,
) -> bytes:
    """That after[i] = before[order[i]] + Enc(0; rho[i]), and that `order` is a permutation."""
    n = len(before)
    (r_a, r_b, r_u, r_v, s_1, s_2, tau), u, v, w, c_u, c_1, c_v = nonces or draw_nonces(n, entropy)
    if len(u) != n:  # The proof would be false, and so evidence against its author.
        raise ValueError(f"not the nonces for {n} cards")

    pi = [index + 1 for index in order]
    c_a = _commit_to_order(order, r_a)
    x = _first_challenge(challenger, key, before, after, c_a)
    powers = _products([x] * n)
    b = [powers[index] for index in order]
    c_b = weighted_total(_com(b, r_b))
    y, z = _second_challenges(challenger, c_b)

    d = [(y * pi[i] + b[i] - z) % L for i in range(n)]
    p = _products(d)
    c_2 = weighted_total(_com([w[i + 1] - d[i + 1] * w[i] - p[i] * u[i + 1] for i in range(n - 1)], s_2))
    e_a = weighted_total([(tau, G), *((v[i], after[i].a) for i in range(n))])
    e_b = weighted_total([(tau, key), *((v[i], after[i].b) for i in range(n))])
    third = [c_u, c_1, c_2, c_v, e_a, e_b]
    e = _third_challenge(challenger, third)

    responses = [
        *(e * d[i] + u[i] for i in range(n)),
        *(e * p[i] + w[i] for i in range(n)),
        *(e * b[i] + v[i] for i in range(n)),
        e * (y * r_a + r_b) + r_u,
        e * s_2 + s_1,
        e * r_b + r_v,
        tau - e * sum(rho[i] * b[i] for i in range(n)),
    ]
    return b"".join([c_a, c_b, *third]) + encode_scalars(responses)


def equations(challenger: Challenger, key: Point, before: Cards, after: Cards, proof: bytes) -> list[Terms]:
    """Make the checks that need no multiplication of points. The proof is true if what is returned holds."""
    n = len(before)
    if len(after) != n or not MIN_CARDS <= n <= MAX_CARDS:
        raise Invalid(WRONG_LENGTH)
    elements = split(proof, proof_elements(n))
    c_a, c_b, *third = map(decode_point, elements[:8])
    c_u, c_1, c_2, c_v, e_a, e_b = third
    *lists, t_, s_, r_, tau_ = map(decode_scalar, elements[8:])
    d_, p_, b_ = lists[:n], lists[n : 2 * n], lists[2 * n :]

    x = _first_challenge(challenger, key, before, after, c_a)
    y, z = _second_challenges(challenger, c_b)
    e = _third_challenge(challenger, third)

    powers = _products([x] * n)
    product = _products(y * i + power - z for i, power in enumerate(powers, 1))[-1]
    if p_[0] != d_[0] or p_[-1] != e * product % L:
        raise Invalid(FALSE_PROOF)

    def remasked(half: int, commitment: Point, base: Point) -> Terms:
        """One half of E + e·Σ xⁱ·Cᵢ = Enc(0; τ′) + Σ b′ᵢ·Dᵢ."""
        inputs = ((e * powers[i], before[i][half]) for i in range(n))
        outputs = ((-b_[i], after[i][half]) for i in range(n))
        return [(1, commitment), *inputs, (-tau_, base), *outputs]

    return [
        # e·(y·c_A + c_B − z·Σ Gᵢ) + c_U = com(d′; t′)
        [(e * y, c_a), (e, c_b), (1, c_u), *_com([-e * z - value for value in d_], -t_)],
        # e·c₂ + c₁ = com(e·p′ᵢ₊₁ − p′ᵢ·d′ᵢ₊₁; s′)
        [(e, c_2), (1, c_1), *_com([p_[i] * d_[i + 1] - e * p_[i + 1] for i in range(n - 1)], -s_)],
        # e·c_B + c_V = com(b′; r′)
        [(e, c_b), (1, c_v), *_com([-value for value in b_], -r_)],
        remasked(0, e_a, G),
        remasked(1, e_b, key),
    ]


def all_hold(batch: Iterable[Terms], entropy: Entropy) -> bool:
    """Check a random combination, in which a false equation survives with probability 2⁻¹²⁸ at most.

    Each distinct point is multiplied once: all proofs share the generators, and in a chain one
    shuffle's output is the next one's input.
    """
    merged: defaultdict[Point, int] = defaultdict(int)
    for terms in batch:
        weight = 1 + random_below(1 << WEIGHT_BITS, entropy)
        for scalar, point in terms:
            merged[point] += weight * scalar
    try:
        return weighted_total([(scalar, point) for point, scalar in merged.items()]) == IDENTITY
    except Invalid:
        return False


def _com(values: Sequence[int], r: int) -> Terms:
    """com(v; r) = r·G + Σ vᵢ·Gᵢ"""
    return [(r, G), *zip(values, generators(len(values)), strict=True)]


def _commit_to_order(order: Sequence[int], r: int) -> Point:
    """com(π; r) for a quarter of the price: with the generators listed by falling π, Gᵢ is in π(i) of
    the running sums. Every permutation takes the same number of constant-time additions.
    """
    listed = [IDENTITY] * len(order)
    for index, generator in zip(order, generators(len(order)), strict=True):
        listed[index] = generator
    return add(mul(r, G), total(accumulate(reversed(listed), add)))


def _products(values: Iterable[int]) -> list[int]:
    return list(accumulate(values, lambda product, value: product * value % L))


def _first_challenge(challenger: Challenger, key: Point, before: Cards, after: Cards, c_a: Point) -> int:
    challenger.absorb(key, encode_cards(before), encode_cards(after), c_a)
    return challenger.challenge(b"x")


def _second_challenges(challenger: Challenger, c_b: Point) -> tuple[int, int]:
    challenger.absorb(c_b)
    return challenger.challenge(b"y"), challenger.challenge(b"z")


def _third_challenge(challenger: Challenger, third: Sequence[Point]) -> int:
    challenger.absorb(b"".join(third))
    return challenger.challenge(b"e")
