"""Moving cards from under one player's key to under another's, without showing them."""

from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import IDENTITY, Entropy, G, Point, add, check_length, mul, random_scalar, sub
from p2puno.crypto.keys import public_key
from p2puno.crypto.masking import CARD_BYTES, Cards, Masked, decode_cards, encode_cards, unmask
from p2puno.crypto.relations import Equation, check_relation, multiple, prove_relation


def make_handover(ctx: Context, x: int, cards: Cards, new_key: Point, entropy: Entropy) -> bytes:
    """(r·G, B − x·A + r·Y_new) for each card, with a fresh r, and a proof of x and every r."""
    rs = [random_scalar(entropy) for _ in cards]
    moved = tuple(
        Masked(mul(r, G), add(unmask(card, x), mul(r, new_key))) for card, r in zip(cards, rs, strict=True)
    )
    challenger, equations = _relation(ctx, public_key(x), cards, new_key, moved)
    return encode_cards(moved) + prove_relation(challenger, equations, [x, *rs], entropy)


def check_handover(ctx: Context, key: Point, cards: Cards, new_key: Point, data: bytes) -> Cards:
    """The same cards in the same order, under the new key alone."""
    count = len(cards)
    check_length(data, 3 * count + 2)
    moved = decode_cards(data[: count * CARD_BYTES], count)
    challenger, equations = _relation(ctx, key, cards, new_key, moved)
    check_relation(challenger, equations, 1 + count, data[count * CARD_BYTES :])
    return moved


def _relation(
    ctx: Context, key: Point, cards: Cards, new_key: Point, moved: Cards
) -> tuple[Challenger, list[Equation]]:
    equations = [multiple(key, G)]
    for index, (old, new) in enumerate(zip(cards, moved, strict=True), 1):
        # Proving r keeps the giver from passing off another card's A, to get the receiver's share of it.
        equations.append(multiple(new.a, G, index))
        equations.append(Equation(sub(new.b, old.b), ((0, sub(IDENTITY, old.a)), (index, new_key))))
    return Challenger(b"handover", ctx, new_key, encode_cards(cards), encode_cards(moved)), equations
