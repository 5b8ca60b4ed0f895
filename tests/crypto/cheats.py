"""Provers who run the real algorithms on false statements. Each returns what it would publish."""

from math import prod
from unittest.mock import patch

from p2puno.crypto import bayer_groth, within
from p2puno.crypto.challenges import Challenger
from p2puno.crypto.group import G, L, add, card_point, mul, random_scalar, sub
from p2puno.crypto.handover import make_handover
from p2puno.crypto.masking import Masked, remask
from p2puno.crypto.relations import multiple, prove_relation
from p2puno.crypto.shuffle import ShuffleClaim, random_permutation, rearrange
from tests.crypto.scenes import ORDER_2, context


def claim_multiples(label, x, bases, images, entropy, key=None):
    """Images with a proof by x that they are x times the bases."""
    equations = ([multiple(key, G)] if key else []) + list(map(multiple, images, bases))
    return b"".join(images) + prove_relation(Challenger(label, context()), equations, [x], entropy)


def with_torsion(label, x, bases, entropy, key=None):
    """The first image has a part of order 2, which an even challenge hides from the equations."""
    images = [mul(x, base) for base in bases]
    images[0] = add(images[0], ORDER_2)
    while True:
        data = claim_multiples(label, x, bases, images, entropy, key)
        if data[-64] % 2 == 0:
            return data


def false_shares(table, cards, errors):
    """Seat 0's shares, each off by its error times G."""
    x, bases = table.secrets[0], [card.a for card in cards]
    shares = [add(mul(x, base), mul(error, G)) for base, error in zip(bases, errors, strict=True)]
    return claim_multiples(b"shares", x, bases, shares, table.entropy, table.keys[0])


def cancelling_key(table):
    """Seat 0's key, chosen so that the joint key is x·G for its own x."""
    x = table.secrets[0]
    return claim_multiples(b"key", x, [G], [sub(mul(x, G), sub(table.key, table.keys[0]))], table.entropy)


def changed_handover(table, hand):
    """Seat 0 gives seat 1 its hand, but with another card in the first place."""

    def unmask(card, x):
        return card_point(99) if card == hand[0] else sub(card.b, mul(x, card.a))

    with patch("p2puno.crypto.handover.unmask", unmask):
        return make_handover(context(), table.secrets[0], hand, table.keys[1], table.entropy)


def guilty_within(table, hand, allowed, order):
    return within._prove(context(), table.secrets[0], hand, allowed, order, table.entropy)


def smuggled_within(table, hand, allowed):
    """The "shuffle" puts the hand itself first, so the entries do match it."""

    def smuggle(before, key, order, entropy):
        return rearrange(hand + before[len(hand) :], key, order, entropy)

    with patch.object(within, "rearrange", smuggle):
        return guilty_within(table, hand, allowed, range(len(allowed)))


def claim_shuffle(table, before, after, order, rho, seat):
    challenger = Challenger(b"shuffle", context(seat))
    proof = bayer_groth.prove(challenger, table.key, before, tuple(after), order, rho, table.entropy)
    return ShuffleClaim(context(seat), table.key, before, tuple(after), proof)


def edited_shuffle(edit):
    def cheat(table, before, seat=0):
        order = random_permutation(len(before), table.entropy)
        after, rho = rearrange(before, table.key, order, table.entropy)
        return claim_shuffle(table, before, edit(table, list(after)), order, rho, seat)

    return cheat


def doubled_shuffle(table, before, seat=0):
    order = [0, *range(len(before) - 1)]
    after, rho = rearrange(before, table.key, order, table.entropy)
    return claim_shuffle(table, before, after, order, rho, seat)


def dropped_shuffle(table, before, seat=0):
    return table.shuffled(before[1:], seat)._replace(before=before)


def scaled_shuffle(mend_product):
    """The first card times two, with b₁ halved to match, so that all five equations among points hold.

    Only the check of p′_N fails; or, if p is scaled to end on the right product, only that of p′₁.
    """

    def cheat(table, before, seat=0):
        rho = [random_scalar(table.entropy) for _ in before]
        scaled = (Masked(mul(2, before[0].a), mul(2, before[0].b)), *before[1:])
        after = [remask(card, table.key, r) for card, r in zip(scaled, rho, strict=True)]
        products, removed = bayer_groth._products, []

        def doctored(values):
            result = products(values)
            if not removed:  # the powers of x
                half = result[0] * pow(2, -1, L) % L
                removed.append(half)
                return [half, *result[1:]]
            right = prod([values[0] + removed[0], *values[1:]])
            factor = right * pow(result[-1], -1, L) if mend_product else 1
            return [factor * value % L for value in result]

        with patch.object(bayer_groth, "_products", doctored):
            return claim_shuffle(table, before, after, range(len(before)), rho, seat)

    return cheat


SHUFFLES = {
    "a card replaced": edited_shuffle(lambda table, cards: [*table.pile([99]), *cards[1:]]),
    "a card doubled": doubled_shuffle,
    "a card dropped": dropped_shuffle,
    "only an A changed": edited_shuffle(lambda _, c: [c[0]._replace(a=add(c[0].a, G)), *c[1:]]),
    "only a B changed": edited_shuffle(lambda _, c: [c[0]._replace(b=add(c[0].b, G)), *c[1:]]),
    "two changes that cancel": edited_shuffle(
        lambda _, c: [c[0]._replace(b=add(c[0].b, G)), c[1]._replace(b=sub(c[1].b, G)), *c[2:]]
    ),
    "a card scaled, with a false last product": scaled_shuffle(mend_product=False),
    "a card scaled, with a false first product": scaled_shuffle(mend_product=True),
}
