"""The move that is made for a player who has run out of time, or for a bot that has failed."""

from p2puno.engine.cards import COLOR_OF, COLORS
from p2puno.engine.moves import Move
from p2puno.engine.views import View

# With `draw_until_playable`, playing the drawn card ends the turn; drawing on would take the whole pile.
_BEFORE_DRAWING = ("ready", "accept", "color", "draw", "play")
_AFTER_DRAWING = ("pass", "play", "draw")


def passive_move(view: View) -> Move:
    """The most passive legal move of a seat that the table waits for."""
    if view.seat not in view.awaited:
        raise ValueError(f"the table is not waiting for seat {view.seat}")
    kinds = _AFTER_DRAWING if view.drawn else (*_BEFORE_DRAWING, "pass")
    held = [COLOR_OF[face] for face in view.hand]
    favorite = max(COLORS, key=held.count)
    return next(
        move for kind in kinds for move in view.legal if move.move == kind and move.color in (None, favorite)
    )
