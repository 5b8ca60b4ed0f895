from hashlib import sha512

import pytest
from msgspec.structs import replace
from nacl.bindings import crypto_core_ed25519_add, crypto_scalarmult_ed25519_base_noclamp

from p2puno.crypto.group import IDENTITY, G, L
from p2puno.ledger.chain import Broken, Chain
from p2puno.ledger.records import Note, Seal, digest, step_hash
from p2puno.ledger.signing import verify
from tests.ledger.scenes import Table, Words, entry, identity, ordinary, sealed_opening

TABLE = Table(3)
ROSTER, STEP = TABLE.start.roster, ordinary(TABLE.start)
NOTE, SEAL = TABLE.note(1, TABLE.start, b"hi"), TABLE.seal(1, STEP)
GOODBYE = TABLE.signers[1].goodbye(TABLE.start.tip)
ORDER_2 = (2**255 - 20).to_bytes(32, "little")


@pytest.mark.parametrize("item", [NOTE, SEAL, GOODBYE], ids=["note", "seal", "goodbye"])
def test_a_signature_holds_for_one_seat_of_one_table(item):
    assert ROSTER.signed(item)
    assert not ROSTER.signed(replace(item, seat=2))
    assert not ROSTER.signed(replace(item, seat=3))
    assert not Table(3, rules=(("another", True),)).start.roster.signed(item)


@pytest.mark.parametrize("item", [NOTE, SEAL], ids=["note", "seal"])
@pytest.mark.parametrize("change", [{"epoch": 1}, {"height": 2}, {"parent": bytes(32)}, {"members": (0, 1)}])
def test_it_covers_the_whole_header(item, change):
    assert not ROSTER.signed(replace(item, header=replace(item.header, **change)))


def test_it_covers_what_is_said():
    assert not ROSTER.signed(replace(NOTE, payload=b"ho"))
    assert not ROSTER.signed(replace(SEAL, step=bytes(32)))
    assert not ROSTER.signed(replace(GOODBYE, tip=bytes(32)))


def test_a_note_and_a_seal_on_the_same_bytes_do_not_pass_for_each_other():
    note = TABLE.note(1, TABLE.start, SEAL.step)
    assert not ROSTER.signed(Seal(note.header, 1, note.payload, note.signature))
    assert not ROSTER.signed(Note(SEAL.header, 1, SEAL.step, SEAL.signature))


def test_fully_sealed_takes_every_members_seal_in_seat_order():
    seals = TABLE.sealed(STEP).seals
    assert ROSTER.sealed_by_all(STEP.header, step_hash(STEP), seals)
    for wrong in (seals[:2], seals[::-1], (*seals, seals[0]), (seals[0],) * 3):
        assert not ROSTER.sealed_by_all(STEP.header, step_hash(STEP), wrong)
    assert not ROSTER.sealed_by_all(replace(STEP.header, members=()), step_hash(STEP), ())


def test_nobody_can_make_a_second_signature_by_adding_the_order():
    signature = identity(0).sign("test")
    larger = signature[:32] + (int.from_bytes(signature[32:], "little") + L).to_bytes(32, "little")
    assert verify(identity(0).public, signature, "test")
    assert not verify(identity(0).public, larger, "test")


def test_an_identity_of_small_order_signs_nothing():
    # 1·G = G + k·O holds for every message.
    assert not verify(IDENTITY, G + (1).to_bytes(32, "little"), "test")


def test_the_equation_is_not_multiplied_by_the_cofactor():
    def accepted(r):
        """With the secret key 1, and the nonce 7."""
        k = int.from_bytes(sha512(r + G + digest("test")).digest(), "little")
        return verify(G, r + ((7 + k) % L).to_bytes(32, "little"), "test")

    r = crypto_scalarmult_ed25519_base_noclamp((7).to_bytes(32, "little"))
    assert accepted(r)
    assert not accepted(crypto_core_ed25519_add(r, ORDER_2))


def kept_by(*keepers):
    return sealed_opening([replace(entry(seat), keeper=keeper) for seat, keeper in enumerate(keepers)])


BAD_OPENINGS = {
    "a seal missing": replace(TABLE.opened, seals=TABLE.opened.seals[:2]),
    "other rules": replace(TABLE.opened, opening=replace(TABLE.opened.opening, rules=(("target", 1),))),
    "another version": replace(TABLE.opened, opening=replace(TABLE.opened.opening, version=2)),
    "a keeper who is not there": kept_by(None, 2),
    "a keeper who is kept": kept_by(None, 0, 1),
    "its own keeper": kept_by(None, 1),
}


@pytest.mark.parametrize("name", BAD_OPENINGS)
def test_a_bad_opening_is_refused_before_the_referee_sees_it(name):
    with pytest.raises(Broken, match="opening"):
        Chain.opened(BAD_OPENINGS[name], lambda opening: pytest.fail("the referee was asked"))


def test_a_seat_may_keep_others():
    assert Chain.opened(kept_by(None, 0, 0), lambda opening: Words()).members == (0, 1, 2)


def test_one_identity_cannot_hold_two_seats(monkeypatch):
    monkeypatch.setattr("tests.ledger.scenes.identity", lambda seat: identity(0))
    with pytest.raises(Broken, match="opening"):
        Table(2)
