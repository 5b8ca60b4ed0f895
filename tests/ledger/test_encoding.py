import io
import re
from hashlib import sha256
from pathlib import Path

import msgpack
import pytest
from msgspec.structs import replace

from p2puno.ledger import transcript
from p2puno.ledger.grounds import Goodbyes, decode_goodbyes
from p2puno.ledger.messages import decode_message
from p2puno.ledger.promise import Promise, decode_promise
from p2puno.ledger.records import (
    MAX_NOTE_BYTES,
    MAX_RECORD_BYTES,
    Departure,
    Entry,
    Header,
    Malformed,
    Opening,
    Ordinary,
    Regroup,
    Sealed,
    TwoNotes,
    digest,
    encode,
    step_hash,
    table_id,
)
from p2puno.ledger.signing import Signer, fingerprint
from p2puno.ledger.transcript import decode_record
from tests.ledger.scenes import Table, entry, identity, ordinary, regroup

SPECIFICATION = Path(__file__).parents[2] / "protocol" / "agreement.md"
HASH, SIGNATURE = b"h" * 32, b"s" * 64


def note(epoch=0, height=1, parent=HASH, members=(0, 1), seat=1, payload=b"hi", signature=SIGNATURE):
    """Written by another library than the one that reads it."""
    return msgpack.packb(["note", [epoch, height, parent, members], seat, payload, signature])


def test_the_example_in_the_specification():
    example = SPECIFICATION.read_text().partition("## Example")[2]
    printed = dict(re.findall(r"^(\w[\w' ]+)\n((?:  [0-9a-f -]+\n)+)", example, re.MULTILINE))
    ann = Entry(identity(0).public, "Ann", True, None, b"\xaa" * 32)
    bot = Entry(identity(1).public, "Bot", False, 0, b"\xbb" * 32)
    opening = Opening(1, (ann, bot), (("a", True), ("b", 200)))
    table = table_id(opening)
    step = Ordinary(Header(0, 1, table, (0, 1)), ((1, b"hi"),))

    assert printed.pop("fingerprint of seat 0").strip() == fingerprint(ann.identity)
    values = {title: bytes.fromhex(text) for title, text in printed.items()}
    assert values == {
        "hashed for the table id": encode(("p2puno/1/opening", opening)),
        "table id": table,
        "its encoding": encode(step),
        "its hash": step_hash(step),
        "hashed for seat 0's seal": encode(("p2puno/1/seal", table, 0, step.header, step_hash(step))),
        "the message": digest("seal", table, 0, step.header, step_hash(step)),
        "the signature": Signer(identity(0), table, 0).seal(step.header, step_hash(step)).signature,
    }
    assert sha256(values["hashed for the table id"]).digest() == table
    assert sha256(values["hashed for seat 0's seal"]).digest() == values["the message"]


@pytest.mark.parametrize(
    "data",
    [
        note(),
        note(epoch=2**53 - 1, height=2**32),
        note(members=tuple(range(10)), seat=9),
        note(payload=b""),
        note(payload=bytes(MAX_NOTE_BYTES)),
    ],
    ids=["plain", "largest counts", "ten seats", "empty", "full"],
)
def test_values_up_to_the_limits_are_read_and_written_back_the_same(data):
    assert encode(decode_message(data)) == data


MALFORMED = {
    "nothing": b"",
    "cut short": note()[:-1],
    "a byte after it": note() + b"\x00",
    "a longer integer": note(seat=7).replace(b"\x07", b"\xcc\x07"),
    "a signed integer": note(seat=7).replace(b"\x07", b"\xd0\x07"),
    "a longer length of bytes": note().replace(b"\xc4\x02hi", b"\xc5\x00\x02hi"),
    "a longer length of text": note().replace(b"\xa4note", b"\xd9\x04note"),
    "a longer count": b"\xdc\x00\x05" + note()[1:],
    "a field more": b"\x96" + note()[1:] + b"\xc0",
    "a field less": b"\x94" + note()[1:-66],
    "an unknown kind": note().replace(b"note", b"nose"),
    "bad UTF-8": note().replace(b"note", b"no\xc0\x80"),
    "text for bytes": note(payload="hi"),
    "true for 1": note(seat=True),
    "1.0 for 1": note(seat=1.0),
    "nil for bytes": note(payload=None),
    "a map": msgpack.packb({"type": "note"}),
    "a negative count": note(epoch=-1),
    "too large a count": note(height=2**53),
    "an eleventh seat": note(seat=10),
    "eleven members": note(members=(0,) * 11),
    "a short hash": note(parent=HASH[1:]),
    "a long signature": note(signature=SIGNATURE + b"s"),
    "too long a payload": note(payload=bytes(MAX_NOTE_BYTES + 1)),
    "a length that claims 4 GB": note().replace(b"\xc4\x02hi", b"\xc6\xff\xff\xff\xffhi"),
    "a count that claims 4 billion": note().replace(b"\x92\x00\x01", b"\xdd\xff\xff\xff\xff\x00\x01"),
    "endless nesting": b"\x96" + note()[1:] + b"\x91" * 100_000,
}


@pytest.mark.parametrize("name", MALFORMED)
def test_any_other_bytes_are_malformed(name):
    with pytest.raises(Malformed):
        decode_message(MALFORMED[name])


def test_no_two_byte_strings_are_the_same_record():
    table = Table(3)
    record = table.sealed(regroup(table.start, 1, table.goodbye(2, table.start)))
    data = encode(record)
    for at in range(len(data)):
        for bit in range(8):
            changed = data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
            try:
                assert decode_record(changed) != record
            except Malformed:
                continue


def test_a_name_is_1_to_32_code_points():
    opened = Table(2).opened

    def named(name):
        roster = (replace(entry(0), name=name), entry(1))
        return encode(replace(opened, opening=replace(opened.opening, roster=roster)))

    for name in ("ż" * 32, "\ufeffAnn", "\x1b[2J"):
        assert decode_record(named(name)).opening.roster[0].name == name
    for name in ("", "a" * 33):
        with pytest.raises(Malformed):
            decode_record(named(name))


def test_a_record_has_room_for_the_most_evidence_that_a_regroup_can_need():
    header = Header(2**53 - 1, 2**53 - 1, HASH, tuple(range(10)))
    full = Table(2).signers[0].note(header, bytes(MAX_NOTE_BYTES))
    departures = (Departure(0, "cheated", TwoNotes(full, full)),) * 9
    assert len(encode(Sealed(Regroup(header, departures), (SIGNATURE,)))) <= MAX_RECORD_BYTES


@pytest.mark.parametrize(("value", "decode"), [(Promise(), decode_promise), (Goodbyes(), decode_goodbyes)])
def test_a_stored_value_of_another_version_is_refused(value, decode):
    assert decode(encode(value)) == value
    with pytest.raises(Malformed):
        decode(encode(replace(value, version=2)))


def read(data):
    return list(transcript.read_records(io.BytesIO(data).read))


def test_a_transcript_that_ends_inside_a_record_is_cut():
    table = Table(2)
    step = table.sealed(ordinary(table.start))
    start, last = transcript.PREAMBLE + transcript.frame(table.opened), transcript.frame(step)
    assert read(start + last) == [table.opened, step]
    for length in range(1, len(last)):
        with pytest.raises(transcript.Cut):
            read(start + last[:length])


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b"", transcript.NotATranscript),
        (transcript.PREAMBLE.replace(b"\r\n", b"\n") + b"\x00", transcript.NotATranscript),
        (transcript.MAGIC + b"\x00\x02", transcript.OtherVersion),
        (transcript.PREAMBLE + bytes(4), Malformed),
        (transcript.PREAMBLE + (MAX_RECORD_BYTES + 1).to_bytes(4), Malformed),
    ],
    ids=["empty", "line ends changed", "version 2", "an empty record", "too long a record"],
)
def test_a_file_that_cannot_be_read_says_why(data, error):
    with pytest.raises(Malformed) as raised:
        read(data)
    assert raised.type is error
