"""`turn_seconds`: a player's own node moves for them when their time is up."""

import math

import trio

from p2puno.engine.passive import passive_move
from p2puno.node.seat import Seat


async def keep_turn_time(seat: Seat) -> None:
    seconds = seat.moment.view.rules.turn_seconds
    timed_out = False
    while seconds:
        await seat.changes.until(lambda: seat.moment.turn_id is not None and not seat.moment.moving)
        turn = seat.moment.turn_id
        # One who is out of time draws and passes, with no second wait in between.
        if not (timed_out and seat.story.table.referee.game.has_drawn):
            seat.turn_deadline = trio.current_time() + seconds
            seat.changes.notify()
            with trio.move_on_at(seat.turn_deadline):
                await seat.changes.until(lambda: seat.moment.turn_id != turn)  # noqa: B023
            seat.turn_deadline = math.inf
        timed_out = seat.moment.turn_id == turn and not await seat.move(passive_move(seat.moment.view), turn)
