"""The third of a shuffle proof that depends on no card, made while nobody is waiting."""

from p2puno.crypto.bayer_groth import Nonces, draw_nonces
from p2puno.crypto.group import Entropy


class Stock:
    """Two proofs with the same nonces would show the permutation, so they are given once, and never stored.

    `fill` and `take` may run in different threads.
    """

    def __init__(self, entropy: Entropy) -> None:
        self._entropy = entropy
        self._ready: dict[int, Nonces] = {}

    def holds(self, cards: int) -> bool:
        return cards in self._ready

    def fill(self, cards: int) -> None:
        if not self.holds(cards):
            self._ready[cards] = draw_nonces(cards, self._entropy)

    def take(self, cards: int) -> Nonces | None:
        return self._ready.pop(cards, None)
