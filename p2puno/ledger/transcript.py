"""The transcript file: a magic, a format version, then records, each after its length."""

from collections.abc import Callable, Iterator

from p2puno.ledger.records import MAX_RECORD_BYTES, Decoder, Malformed, Record, encode

MAGIC = b"\x89p2puno\r\n\x1a\n"
FORMAT_VERSION = 1
PREAMBLE = MAGIC + FORMAT_VERSION.to_bytes(2)

Read = Callable[[int], bytes]
"""Gives that many bytes, or fewer at the end of the file."""

decode_record: Decoder[Record] = Decoder(Record)


class NotATranscript(Malformed):
    pass


class OtherVersion(Malformed):
    def __init__(self, version: int) -> None:
        super().__init__(f"format version {version}")
        self.version = version


class Cut(Exception):
    """The file ends inside a record."""


def frame(record: Record) -> bytes:
    data = encode(record)
    return len(data).to_bytes(4) + data


def read_preamble(read: Read) -> None:
    preamble = read(len(PREAMBLE))
    if len(preamble) < len(PREAMBLE) or not preamble.startswith(MAGIC):
        raise NotATranscript
    if preamble != PREAMBLE:
        raise OtherVersion(int.from_bytes(preamble[len(MAGIC) :]))


def read_frames(read: Read) -> Iterator[bytes]:
    """Each record's bytes, from just after the preamble. One record is in memory at a time."""
    while prefix := read(4):
        if len(prefix) < 4:
            raise Cut
        length = int.from_bytes(prefix)
        if not 0 < length <= MAX_RECORD_BYTES:
            raise Malformed(f"a record of {length} bytes")
        data = read(length)
        if len(data) < length:
            raise Cut
        yield data


def read_records(read: Read) -> Iterator[Record]:
    read_preamble(read)
    return map(decode_record, read_frames(read))
