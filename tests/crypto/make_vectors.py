"""Writes protocol/vectors/proofs.json: python -m tests.crypto.make_vectors

The file is frozen. Run this to add vectors, never to make an old one pass.
"""

import json
from pathlib import Path

from p2puno.crypto.challenges import Challenger
from p2puno.crypto.group import (
    BAD_POINT,
    BAD_SCALAR,
    FALSE_PROOF,
    IDENTITY,
    WRONG_LENGTH,
    G,
    L,
    add,
    card_point,
    decode_scalar,
    encode_scalars,
    hash_to_point,
    mul,
)
from p2puno.crypto.keys import commit_key
from p2puno.crypto.masking import Masked, mask_known, points_of
from tests.crypto import cheats
from tests.crypto.cases import (
    KINDS,
    OK,
    blinding_case,
    case,
    handover_case,
    honest,
    shares_case,
    shuffle_case,
    verify,
    within_case,
)
from tests.crypto.scenes import Table, bad_points, context, points

PATH = Path(__file__).parents[2] / "protocol" / "vectors" / "proofs.json"


def spoiled(good):
    """The faults that every kind of proof can have."""
    yield "honest", good, OK
    yield "from another table", good._replace(ctx=good.ctx._replace(table=bytes(32))), FALSE_PROOF
    yield "from another seat", good._replace(ctx=good.ctx._replace(seat=1)), FALSE_PROOF
    yield "from another step", good._replace(ctx=good.ctx._replace(step=bytes(32))), FALSE_PROOF
    yield "a byte too long", good._replace(data=good.data + b"\0"), WRONG_LENGTH
    yield "an element too short", good._replace(data=good.data[:-32]), WRONG_LENGTH
    last = decode_scalar(good.element(-1))
    yield "last scalar plus one", good.with_element(-1, encode_scalars([last + 1])), FALSE_PROOF
    yield "last scalar zero", good.with_element(-1, bytes(32)), FALSE_PROOF
    yield "last scalar plus L", good.with_element(-1, (last + L).to_bytes(32, "little")), BAD_SCALAR
    for name in "the identity", "a point of order 8L":
        yield f"{name} first", good.with_element(0, bad_points(good.element(0))[name]), BAD_POINT


def cases(table):
    x, key, entropy = table.secrets[0], table.keys[0], table.entropy
    for kind in KINDS:
        yield from spoiled(honest(kind, table))
    pile, hand, zero = table.pile([0, 1]), table.hand([0, 1]), (Masked(IDENTITY, IDENTITY),)
    bases = points_of(pile)

    yield "chosen to cancel the others", case("key", cheats.cancelling_key(table)), FALSE_PROOF
    yield (
        "of secret zero",
        case("key", cheats.claim_multiples(b"key", 0, [G], [IDENTITY], entropy)),
        BAD_POINT,
    )
    yield (
        "torsion that the equations miss",
        case("key", cheats.with_torsion(b"key", x, [G], entropy)),
        BAD_POINT,
    )

    yield "of no cards", shares_case(table, ()), OK
    yield "of the identity", shares_case(table, zero), OK
    yield "one false", shares_case(table, pile, cheats.false_shares(table, pile, [0, 1])), FALSE_PROOF
    yield "two that cancel", shares_case(table, pile, cheats.false_shares(table, pile, [1, -1])), FALSE_PROOF
    data = cheats.with_torsion(b"shares", x, bases[::2], entropy, key)
    yield "torsion that the equations miss", shares_case(table, pile, data), BAD_POINT

    yield "of a card whose B is the identity", blinding_case(table, (Masked(G, IDENTITY),)), OK
    data = cheats.claim_multiples(b"blinding", 0, bases, [IDENTITY] * 4, entropy)
    yield "by zero", case("blinding", data, cards=pile), BAD_POINT
    data = cheats.claim_multiples(b"blinding", 5, bases, list(map(mul, [5, 5, 6, 6], bases)), entropy)
    yield "by two numbers", case("blinding", data, cards=pile), FALSE_PROOF

    yield "of no cards", handover_case(table, ()), OK
    yield "a card changed", handover_case(table, hand, cheats.changed_handover(table, hand)), FALSE_PROOF

    yield "of two known cards", shuffle_case(table.shuffled(table.known([0, 1]))), OK
    for name, cheat in cheats.SHUFFLES.items():
        yield (
            name,
            shuffle_case(cheat(table, table.pile(range(3)))),
            WRONG_LENGTH if "dropped" in name else FALSE_PROOF,
        )
    good = honest("shuffle", table)
    for index, name in enumerate(["t", "s", "r"], -4):
        changed = encode_scalars([decode_scalar(good.element(index)) + 1])
        yield f"response {name} plus one", good.with_element(index, changed), FALSE_PROOF
    keyless = Table(players=0)
    yield "under the identity as key", shuffle_case(keyless.shuffled(keyless.known([0, 1]))), OK

    yield "an empty hand", within_case(table, (), points([0, 1])), OK
    yield "two of three", within_case(table, hand, points([2, 1, 0])), OK
    yield "one allowed card", within_case(table, hand[:1], points([0])), OK
    yield "a difference that is zero", within_case(table, (mask_known(card_point(0), key),), points([0])), OK
    for name, held, allowed in ("guilty", hand, [0, 2]), ("guilty, one allowed card", hand[:1], [2]):
        data = cheats.guilty_within(table, held, points(allowed), range(len(allowed)))
        yield name, within_case(table, held, points(allowed), data), FALSE_PROOF
    with_a_false_shuffle = cheats.smuggled_within(table, hand, points([0, 2]))
    yield "guilty, false shuffle", within_case(table, hand, points([0, 2]), with_a_false_shuffle), FALSE_PROOF
    yield "more cards than allowed", within_case(table, hand, points([0]), bytes(64)), FALSE_PROOF


def vector(name, case, expect):
    fields = {"kind": case.kind, "name": name, "table": case.ctx.table.hex(), "seat": case.ctx.seat}
    fields |= {"step": case.ctx.step.hex(), "statement": {k: v.hex() for k, v in case.statement.items()}}
    fields |= {"data": case.data.hex(), "expect": expect}
    return fields | ({"result": verify(case).hex()} if expect == OK else {})


def challenges():
    ctx = context(7)
    challenger = Challenger(b"example", ctx, b"ab", b"")
    x = challenger.challenge(b"x")
    challenger.absorb(b"c")
    values = {"x": encode_scalars([x]).hex(), "y": encode_scalars([challenger.challenge(b"y")]).hex()}
    return [{"table": ctx.table.hex(), "seat": ctx.seat, "step": ctx.step.hex(), **values}]


def main():
    table = Table(seed="vectors")
    identity, key = bytes(range(64, 96)), table.keys[0]
    sections = {
        "hashed_points": [
            {"label": label, "index": index, "point": hash_to_point(label.encode(), index).hex()}
            for label, indexes in [("card", [0, 1, 2, 109]), ("generator", [1, 2, 3, 110])]
            for index in indexes
        ],
        "received_points": [
            {"name": "twice G", "point": add(G, G).hex(), "expect": OK},
            *({"name": name, "point": bad.hex(), "expect": BAD_POINT} for name, bad in bad_points(G).items()),
        ],
        "challenges": challenges(),
        "key_commitments": [
            {"identity": identity.hex(), "key": key.hex(), "commitment": commit_key(identity, key).hex()}
        ],
        "proofs": [vector(*entry) for entry in cases(table)],
    }
    # One vector a line, so that a diff shows which were touched.
    blocks = (f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in sections.items())
    PATH.parent.mkdir(exist_ok=True)
    PATH.write_bytes(('{\n"version": 1,\n' + ",\n".join(blocks) + "\n}\n").encode())


if __name__ == "__main__":
    main()
