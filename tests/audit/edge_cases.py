"""Short golden transcripts for the points on which two verifiers are most likely to differ.

Each case is (name, about, the script as far as it is sound, the file, verdict, findings).
"""

from hashlib import sha512

from msgspec.structs import replace

from p2puno.crypto.group import IDENTITY, G, L, add, mul
from p2puno.ledger.records import (
    Closing,
    Departure,
    Header,
    Opened,
    Regroup,
    digest,
    encode,
    step_hash,
)
from p2puno.ledger.signing import seal_opening
from p2puno.ledger.transcript import PREAMBLE
from p2puno.table.referee import open_table
from tests.audit.script import Script, file_of
from tests.crypto.scenes import ORDER_2


def _scalar_of(identity):
    half = int.from_bytes(sha512(identity._secret[:32]).digest()[:32], "little")
    return half & (1 << 254) - 8 | 1 << 254


def _challenge(r_point, public, message):
    return int.from_bytes(sha512(r_point + public + message).digest(), "little") % L


def _signature(identity, message, r, r_point, excess=0):
    s = (r + _challenge(r_point, identity.public, message) * _scalar_of(identity)) % L
    return r_point + (s + excess).to_bytes(32, "little")


class MixedOrderIdentity:
    """Its public key has a part of order 2, which an even challenge cancels."""

    def __init__(self, identity):
        self._secret, self.public = identity._secret, add(identity.public, ORDER_2)

    def sign(self, label, *values):
        message = digest(label, *values)
        r = next(r for r in range(1, 100) if _challenge(mul(r, G), self.public, message) % 2 == 0)
        return _signature(self, message, r, mul(r, G))


def _reopened(script, change, identities=None):
    """The script's opening step with a changed roster, sealed again."""
    opening = script.records[0].opening
    opening = replace(opening, roster=tuple(change(list(opening.roster))))
    identities = identities or [seating.identity for seating in script.seatings]
    opened = Opened(opening, tuple(seal_opening(each, opening, seat) for seat, each in enumerate(identities)))
    script.records, script.table = [opened], open_table(opened, script.rng.randbytes)
    return script


def signatures():
    script = Script(2, 20)
    whole = script.fork().step()
    last, identity = whole.records[-1], script.seatings[0].identity
    message = digest("seal", script.table.roster.table, 0, last.step.header, step_hash(last.step))

    def sealed_with(*how):
        return file_of(
            [script.records[0], replace(last, seals=(_signature(identity, message, *how), last.seals[1]))]
        )

    about = "A seal with a nonce of the signer's own choice."
    yield "signature-other-nonce", about, whole, sealed_with(5, mul(5, G)), "unfinished", []
    for name, about, how in (
        (
            "cofactor",
            "R has a part of order 2: it holds only when multiplied by 8.",
            (5, add(mul(5, G), ORDER_2)),
        ),
        ("small-r", "R is the identity, and the equation holds.", (0, IDENTITY)),
        ("large-s", "S is not reduced.", (5, mul(5, G), L)),
    ):
        yield (
            f"signature-{name}",
            f"A seal whose {about}",
            script,
            sealed_with(*how),
            "damaged",
            [(None, 1, "seal")],
        )

    script = Script(2, 21)
    mixed = MixedOrderIdentity(script.seatings[0].identity)
    _reopened(
        script, lambda r: [replace(r[0], identity=mixed.public), r[1]], [mixed, script.seatings[1].identity]
    )
    about = "An identity outside the subgroup, whose seal holds without the cofactor."
    yield "signature-mixed-order", about, script, script.bytes(), "unfinished", []


def encodings():
    script = Script(3, 22, names=("\ufeffAda", "<b>\x1b[31m\u202e", "Żółć 🎲"))
    _reopened(script, lambda roster: [roster[0], replace(roster[1], keeper=0), roster[2]])
    yield (
        "encoding-names",
        "Names with U+FEFF, controls and an emoji; a keeper.",
        script,
        script.bytes(),
        "unfinished",
        [],
    )

    script = Script(2, 23).step()
    far = script.fork().regroup(epoch=2**40)
    yield "encoding-large-epoch", "An epoch of 2^40.", far, far.bytes(), "unfinished", []
    record = encode(script.fork().regroup().records[-1])
    for name, about, old, new in (
        ("long-integer", "An epoch of 1 in two bytes.", b"\x94\x01\x02", b"\x94\xcc\x01\x02"),
        ("float", "An epoch of 1.0.", b"\x94\x01\x02", b"\x94\xca\x3f\x80\x00\x00\x02"),
        ("trailing-byte", "A byte after a record, inside its frame.", record, record + b"\xc0"),
    ):
        loose = record.replace(old, new, 1)
        assert loose != record
        data = script.bytes() + len(loose).to_bytes(4) + loose
        yield f"encoding-{name}", about, script, data, "damaged", [(None, 2, "record")]


def damage():
    script = Script(2, 24).step()
    doubled = file_of([*script.records, script.records[-1]])
    yield "damaged-order", "A step twice.", script, doubled, "damaged", [(None, 2, "order")]
    early = Script(2, 24)
    honest = early.fork().keep(early.false_note(0, early.owed()[0])).bytes()
    yield "damaged-evidence", "A true note given as false.", early, honest, "damaged", [(None, 1, "evidence")]
    closed = script.fork().without(1, why="goodbye").finish()
    about, found = "A byte after the closing step.", [(None, 4, "after-closing")]
    yield "damaged-after-closing", about, closed, closed.bytes() + b"\0", "damaged", found
    data = script.bytes() + b"\xff" * 4
    yield "damaged-length", "A frame that claims 4 GB.", script, data, "damaged", [(None, 2, "record")]
    for name, about, data in (
        (
            "no-transcript",
            "Line ends were changed, as by a transfer as text.",
            script.bytes().replace(b"\r\n", b"\n"),
        ),
        ("format-version", "Format 65,535.", PREAMBLE[:-2] + b"\xff\xff" + script.bytes()[len(PREAMBLE) :]),
        ("no-opening", "The opening step is missing.", file_of(script.records[1:])),
        ("opening", "A name has been changed.", script.bytes().replace(b"Ada", b"Eve", 1)),
    ):
        yield f"damaged-{name}", about, None, data, "damaged", [(None, 0, name)]


def steps():
    script = Script(3, 25).step()
    first, tip = script.table.roster.table, script.table.tip
    silent = [Departure(seat, "silent", None) for seat in range(3)]
    later = script.fork().step().step()
    stale = Departure(0, "goodbye", script.signers[0].goodbye(first))
    for name, about, sound, step in (
        (
            "early-closing",
            "A closing step before the match is over.",
            script,
            Closing(script.table.next_header),
        ),
        (
            "minority",
            "One of three goes on alone.",
            script,
            Regroup(Header(1, 2, tip, (1,)), tuple(silent[::2])),
        ),
        (
            "proposer",
            "A regroup in the epoch of the seat that it leaves out.",
            script,
            Regroup(Header(3, 2, tip, (1, 2)), (silent[0],)),
        ),
        (
            "stale-goodbye",
            "A regroup with a goodbye that was said on an older tip.",
            later,
            Regroup(Header(1, 4, later.table.tip, (1, 2)), (stale,)),
        ),
    ):
        found = [(seat, step.header.height, "step") for seat in step.header.members]
        yield f"cheated-{name}", about, sound, sound.fork().sign(step).bytes(), "cheated", found


def edge_cases():
    for group in (signatures, encodings, damage, steps):
        yield from group()
