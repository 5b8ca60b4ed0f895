"""Every kind of proof in one shape, that of the test vectors, so that one test can spoil them all."""

from typing import NamedTuple

from p2puno.crypto.blinding import check_blinding, make_blinding
from p2puno.crypto.challenges import Context
from p2puno.crypto.group import Invalid, split
from p2puno.crypto.handover import check_handover, make_handover
from p2puno.crypto.keys import check_key, reveal_key
from p2puno.crypto.masking import cards_of, check_shares, encode_cards, make_shares
from p2puno.crypto.shuffle import ShuffleClaim, check_shuffle
from p2puno.crypto.within import check_within, prove_within
from tests.crypto.scenes import context, points, seeded

KINDS = ["key", "shares", "blinding", "handover", "shuffle", "within"]
OK = "ok"


class Case(NamedTuple):
    kind: str
    ctx: Context
    statement: dict[str, bytes]
    data: bytes

    def element(self, index):
        return elements(self.data)[index]

    def with_element(self, index, value):
        return self._replace(data=replaced(self.data, index, value))

    @property
    def points(self):
        """How many elements at the start of the data are points. The rest are scalars."""
        cards = len(self.statement.get("cards", b"")) // 64
        if self.kind == "within":
            allowed = len(elements(self.statement["allowed"]))
            return 2 * allowed + 8 if cards and allowed > 1 else 0
        return {"key": 1, "shares": cards, "blinding": 2 * cards, "handover": 2 * cards, "shuffle": 8}[
            self.kind
        ]


def elements(data):
    return split(data, len(data) // 32)


def replaced(data, index, value):
    parts = elements(data)
    parts[index] = value
    return b"".join(parts)


def case(kind, data, **statement):
    encoded = {
        name: value if isinstance(value, bytes) else encode_cards(value) for name, value in statement.items()
    }
    return Case(kind, context(), encoded, data)


def shuffle_case(claim):
    return case("shuffle", claim.proof, key=claim.key, cards=claim.before, after=claim.after)._replace(
        ctx=claim.ctx
    )


def shares_case(table, cards, data=None):
    data = data or make_shares(context(), table.secrets[0], cards, table.entropy)
    return case("shares", data, key=table.keys[0], cards=cards)


def blinding_case(table, cards):
    return case("blinding", make_blinding(context(), cards, table.entropy), cards=cards)


def handover_case(table, hand, data=None):
    data = data or make_handover(context(), table.secrets[0], hand, table.keys[1], table.entropy)
    return case("handover", data, key=table.keys[0], cards=hand, new_key=table.keys[1])


def within_case(table, hand, allowed, data=None):
    data = data or prove_within(context(), table.secrets[0], hand, allowed, table.entropy)
    return case("within", data, key=table.keys[0], cards=hand, allowed=b"".join(allowed))


def honest(kind, table):
    match kind:
        case "key":
            return case("key", reveal_key(context(), table.secrets[0], table.entropy))
        case "shares":
            return shares_case(table, table.pile([0, 1]))
        case "blinding":
            return blinding_case(table, table.pile([0, 1]))
        case "handover":
            return handover_case(table, table.hand([0, 1]))
        case "shuffle":
            return shuffle_case(table.shuffled(table.pile([0, 1, 2])))
        case "within":
            return within_case(table, table.hand([1]), points([0, 1]))


def as_claim(case):
    before, after = (cards_of(elements(case.statement[name])) for name in ("cards", "after"))
    return ShuffleClaim(case.ctx, case.statement["key"], before, after, case.data)


def verify(case):
    """What the check returns, as bytes."""
    kind, ctx, statement, data = case
    key, cards = statement.get("key"), cards_of(elements(statement.get("cards", b"")))
    match kind:
        case "key":
            return check_key(ctx, data)
        case "shares":
            return b"".join(check_shares(ctx, key, cards, data))
        case "blinding":
            return encode_cards(check_blinding(ctx, cards, data))
        case "handover":
            return encode_cards(check_handover(ctx, key, cards, statement["new_key"], data))
        case "shuffle":
            check_shuffle(as_claim(case), seeded("weights"))
        case "within":
            check_within(ctx, key, cards, elements(statement["allowed"]), data, seeded("weights"))
        case _:
            raise ValueError(kind)
    return b""


def outcome(case):
    try:
        verify(case)
    except Invalid as refusal:
        return str(refusal)
    return OK
