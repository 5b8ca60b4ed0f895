"""Small matches to take inputs from."""

from p2puno.engine.cards import FACES
from tests.audit.script import Script
from tests.simulator.stand_ins import small_deck

FACES_KEPT = ("red-0", "red-1", "red-7", "blue-1", "blue-7", "blue-skip", "red-draw2", "wild4")


def few_cards():
    """Every step is quick with a deck of 17."""
    return small_deck([card for card, face in enumerate(FACES) if face in FACES_KEPT])


def match(seed, **rules):
    """One round for three, of whom one says goodbye."""
    script = Script(3, seed, rounds=1, **rules).settle()
    return script.without(2, why="goodbye").finish()
