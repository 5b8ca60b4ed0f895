"""`turn_seconds`: a player's own node moves for them when their time is up."""

import math

import trio

from p2puno.engine.passive import passive_move
from p2puno.node.seat import Seat


async def keep_turn_time(seat: Seat) -> None:
    seconds = seat.moment.view.rules.turn_seconds
    turn, deadline, timed_out = None, math.inf, False

    def awaited() -> bool:
        # The view runs ahead of `turn_id` while a step is being stored.
        moment = seat.moment
        return moment.turn_id is not None and seat.number in moment.view.awaited and not moment.moving

    while seconds:
        await seat.changes.until(awaited)
        # A turn that comes back after a catch keeps its deadline.
        if turn != seat.moment.turn_id:
            turn = seat.moment.turn_id
            # One who is out of time draws and passes, with no second wait in between.
            hurried = timed_out and seat.story.table.referee.game.has_drawn
            deadline = trio.current_time() + (0 if hurried else seconds)
        if trio.current_time() < deadline:
            seat.turn_deadline = deadline
            seat.changes.notify()
            with trio.move_on_at(deadline):
                await seat.changes.until(lambda: seat.moment.turn_id != turn)  # noqa: B023
            seat.turn_deadline = math.inf
        timed_out = False
        if awaited() and seat.moment.turn_id == turn:
            timed_out = not await seat.move(passive_move(seat.moment.view), turn)
            deadline = trio.current_time() + seconds
