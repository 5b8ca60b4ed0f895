"""Fiat–Shamir: each challenge is a hash of everything that came before it in the proof."""

from hashlib import sha512
from typing import NamedTuple

from p2puno.crypto.group import LABEL_PREFIX, L, encode_number, frame


class Context(NamedTuple):
    """Where a proof belongs. It is false anywhere else."""

    table: bytes
    seat: int  # the prover's
    step: bytes  # the hash of the parent step


class Challenger:
    """Plays the verifier's part in one proof. Prover and verifier must tell it the same things."""

    def __init__(self, label: bytes, ctx: Context, *statement: bytes) -> None:
        self._hash = sha512()
        self.absorb(LABEL_PREFIX + label, ctx.table, encode_number(ctx.seat), ctx.step, *statement)

    def absorb(self, *parts: bytes) -> None:
        self._hash.update(frame(*parts))

    def challenge(self, name: bytes) -> int:
        self.absorb(name)
        return int.from_bytes(self._hash.digest(), "little") % L
