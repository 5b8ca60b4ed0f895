"""Steps that became final together, which a crash must not part.

The earlier ones are final only as ancestors of the last (rule 3), so none may be left as a transcript's tip.
"""

from typing import Literal

from p2puno.ledger.chain import Broken, Chain, Faults, R
from p2puno.ledger.history import Link
from p2puno.ledger.records import Decoder, Malformed, Packed, Sealed


class Batch(Packed, frozen=True):
    version: Literal[1] = 1
    steps: tuple[Sealed, ...] = ()


_decode: Decoder[Batch] = Decoder(Batch)


def unwritten(data: bytes, tip: Chain[R]) -> list[Link[R]]:
    """The steps of a stored batch that a transcript with this tip lacks. Raises `Malformed`."""
    links = []
    for sealed in _decode(data).steps:
        if sealed.step.header.parent == tip.tip:
            try:
                tip = tip.follow(sealed)
            except (Broken, Faults):
                raise Malformed("a false step") from None
            links.append(Link(sealed, tip))
    return links
