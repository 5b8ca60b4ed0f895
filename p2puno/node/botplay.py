"""A bot playing a seat."""

import logging
import random

import trio

from p2puno.bots import Guarded
from p2puno.engine.events import Dealt, Event
from p2puno.engine.moves import Move
from p2puno.engine.views import View
from p2puno.i18n import _
from p2puno.node.seat import Seat
from p2puno.node.tasks import background

log = logging.getLogger(__name__)

THINK_SECONDS = (0.9, 1.6)
FOLLOW_UP_SECONDS = (0.5, 0.9)
"""To play or pass after drawing."""
NOTICE_SECONDS = (2.0, 3.2)
"""To catch or jump in, and to move after a deal or while somebody may be caught, to give people a chance."""
HUNG_SECONDS = 10.0
"""A user's bot that takes this long is reported. It can't be stopped."""


class BotPlay:
    """`paced` is for a person's table. `blocking` is for a user's own bot, which may take its time."""

    def __init__(self, seat: Seat, bot: Guarded, *, paced: bool, blocking: bool = False) -> None:
        self.done = trio.Event()
        """The bot has seen the last event."""
        self._seat = seat
        self._bot = bot
        self._paced = paced
        self._blocking = blocking
        self._unseen: list[Event] = []
        seat.on_events.append(self._unseen.extend)

    async def run(self) -> None:
        seat = self._seat
        while True:
            view, ending = seat.moment.view, seat.moment.ending
            move = await self._decide(None if ending else view)
            if ending:
                self.done.set()
                return
            if move and self._paced:
                with trio.move_on_after(random.uniform(*self._pause(move, view))):
                    await seat.changes.until(lambda: seat.moment.view != view)  # noqa: B023
            if move and seat.moment.view == view:
                await seat.move(move)
            await seat.changes.until(lambda: seat.moment.view != view or seat.moment.ending)  # noqa: B023

    async def _decide(self, view: View | None) -> Move | None:
        events = self._unseen[:]
        self._unseen.clear()

        def decide() -> Move | None:
            for event in events:
                self._bot.observe(event)
            if view is None:
                return None
            return self._bot.react(view) or (self._bot.choose(view) if view.seat in view.awaited else None)

        if not self._blocking:
            return decide()
        async with background() as nursery:
            nursery.start_soon(self._report_if_hung)
            # A limiter of its own: hung bots must not use up the threads that store and prove.
            own = trio.CapacityLimiter(1)
            move = await trio.to_thread.run_sync(decide, abandon_on_cancel=True, limiter=own)
        return move  # noqa: RET504

    async def _report_if_hung(self) -> None:
        await trio.sleep(HUNG_SECONDS)
        log.warning("%s", _("The bot has not answered for {count:g} seconds.").format(count=HUNG_SECONDS))

    def _pause(self, move: Move, view: View) -> tuple[float, float]:
        if view.catchable or view.seat not in view.awaited or isinstance(self._seat.story.events[-1], Dealt):
            return THINK_SECONDS if move.move == "uno" else NOTICE_SECONDS
        return FOLLOW_UP_SECONDS if view.drawn else THINK_SECONDS
