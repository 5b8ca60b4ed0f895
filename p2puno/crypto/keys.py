"""A seat's key for one match: committed to first, then revealed with a proof that its secret is known.

Either half keeps a player from choosing a key that cancels the others in the joint key.
"""

from hashlib import sha512

from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import LABEL_PREFIX, Entropy, G, Point, frame, mul, random_scalar, split
from p2puno.crypto.relations import check_relation, multiple, prove_relation, received_multiples


def new_secret(entropy: Entropy) -> int:
    return random_scalar(entropy)


def public_key(x: int) -> Point:
    return mul(x, G)


def commit_key(identity: bytes, key: Point) -> bytes:
    """It covers the identity, so that copying another player's commitment is no use."""
    return sha512(frame(LABEL_PREFIX + b"key-commitment", identity, key)).digest()[:32]


def reveal_key(ctx: Context, x: int, entropy: Entropy) -> bytes:
    key = public_key(x)
    return key + prove_relation(Challenger(b"key", ctx), [multiple(key, G)], [x], entropy)


def check_key(ctx: Context, data: bytes) -> Point:
    """The key. The caller still has to compare it with the commitment."""
    key, *proof = split(data, 3)
    check_relation(Challenger(b"key", ctx), received_multiples([key], [G]), 1, b"".join(proof))
    return key
