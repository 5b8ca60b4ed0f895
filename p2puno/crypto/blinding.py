"""Multiplying masked cards by a number z that nobody knows.

A blinded card opens to the tag z·M. Equal cards have equal tags, and a tag doesn't say which card it is.
"""

from collections.abc import Sequence

from p2puno.crypto import threads
from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import Entropy, mul, random_scalar, split, total
from p2puno.crypto.masking import Cards, cards_of, points_of
from p2puno.crypto.relations import check_relation, multiple, prove_relation, received_multiples


def make_blinding(ctx: Context, cards: Cards, entropy: Entropy) -> bytes:
    """(z·A, z·B) for each card, and a proof of one z for all. Nothing needs z again."""
    z = random_scalar(entropy)
    bases = points_of(cards)
    images = threads.each(lambda base: mul(z, base), bases)
    equations = list(map(multiple, images, bases))
    return b"".join(images) + prove_relation(Challenger(b"blinding", ctx), equations, [z], entropy)


def check_blinding(ctx: Context, cards: Cards, data: bytes) -> Cards:
    *images, e, response = split(data, 2 * len(cards) + 2)
    check_relation(
        Challenger(b"blinding", ctx), received_multiples(images, points_of(cards)), 1, e + response
    )
    return cards_of(images)


def combine(lists: Sequence[Cards]) -> Cards:
    """The members' blindings, added entry by entry.

    If every member colludes, z can be zero. Then each point here, and each tag, is the identity.
    """
    return cards_of(threads.each(total, list(zip(*map(points_of, lists), strict=True))))
