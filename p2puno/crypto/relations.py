"""Proof of knowledge of secrets that satisfy linear equations among points (Schnorr, generalised).

A proof is the challenge e and one response for each secret. The verifier rebuilds the prover's commitment
for every equation separately: in a plain sum of equations, two errors could cancel.
"""

from collections.abc import Sequence
from typing import NamedTuple

from p2puno.crypto import threads
from p2puno.crypto.challenges import Challenger
from p2puno.crypto.group import (
    BAD_POINT,
    FALSE_PROOF,
    IDENTITY,
    Entropy,
    Invalid,
    Point,
    decode_scalar,
    encode_number,
    encode_scalars,
    mul,
    random_scalar,
    split,
    sub,
    total,
)


class Equation(NamedTuple):
    """image = Σ secrets[index]·base, over the (index, base) of the terms."""

    image: Point
    terms: tuple[tuple[int, Point], ...]

    def evaluate(self, scalars: Sequence[int]) -> Point:
        return total(mul(scalars[index], base) for index, base in self.terms)

    def encode(self) -> bytes:
        return self.image + b"".join(encode_number(index) + base for index, base in self.terms)


def multiple(image: Point, base: Point, index: int = 0) -> Equation:
    """image = secrets[index]·base."""
    return Equation(image, ((index, base),))


def received_multiples(images: Sequence[bytes], bases: Sequence[Point]) -> list[Equation]:
    """image = secrets[0]·base for received images, whose other checks are left to `check_relation`."""
    equations = []
    for image, base in zip(images, bases, strict=True):
        # If others have made a base the identity, the honest answer is the identity too.
        if image == IDENTITY and base != IDENTITY:
            raise Invalid(BAD_POINT)
        equations.append(multiple(image, base))
    return equations


def prove_relation(
    challenger: Challenger, equations: Sequence[Equation], secrets: Sequence[int], entropy: Entropy
) -> bytes:
    nonces = [random_scalar(entropy) for _ in secrets]
    e = _challenge(challenger, equations, threads.each(lambda equation: equation.evaluate(nonces), equations))
    return encode_scalars([e, *(nonce + e * secret for nonce, secret in zip(nonces, secrets, strict=True))])


def check_relation(challenger: Challenger, equations: Sequence[Equation], secrets: int, proof: bytes) -> None:
    """Multiplying each image by e also checks that it is canonical and in the subgroup."""
    e, *responses = map(decode_scalar, split(proof, 1 + secrets))
    commitments = threads.each(
        lambda equation: sub(equation.evaluate(responses), mul(e, equation.image)), equations
    )
    if e != _challenge(challenger, equations, commitments):
        raise Invalid(FALSE_PROOF)


def _challenge(challenger: Challenger, equations: Sequence[Equation], commitments: Sequence[Point]) -> int:
    challenger.absorb(encode_number(len(equations)), *map(Equation.encode, equations), b"".join(commitments))
    return challenger.challenge(b"e")
