"""What a headless node tells: its JSON events, and its log."""

import logging
from collections.abc import Callable
from typing import Any

from p2puno.bots.guard import reactions
from p2puno.engine.events import Event, Left, MatchEnded, RoundEnded, Started
from p2puno.engine.views import View
from p2puno.i18n import _
from p2puno.node.seat import Seat
from p2puno.text import display_names, event_text

log = logging.getLogger(__name__)

Emit = Callable[[Event | dict[str, Any]], None]

VIEW_FIELDS = (
    "hand", "top", "color", "direction", "turn", "counts", "scores", "drawn", "penalty", "catchable",
    "can_call", "phase", "pile", "round", "members",
)  # fmt: skip


def _shown(view: View) -> dict[str, Any]:
    return {field: getattr(view, field) for field in VIEW_FIELDS}


class Reporter:
    def __init__(self, seat: Seat, emit: Emit) -> None:
        self.answering: Callable[[], bool] = lambda: False
        """While lines of input await their answers, a `turn` or `chance` waits too."""
        self._seat = seat
        self._emit = emit
        self._names: tuple[str, ...] = ()
        self._hand: tuple[str, ...] = ()
        self._turn_id: int | None = None
        self._chance: object = None
        self._waiting: tuple[tuple[int, ...], bool] = ((), False)
        emit({"event": "seated", "seat": seat.number})
        seat.on_events.append(self._tell_events)
        seat.on_hand.append(self._tell_hand)
        seat.changes.listeners += [self._tell_waiting, self.ask]

    def repeat_turn(self) -> None:
        self._turn_id = None

    def ask(self) -> None:
        """Tell what this player must or may do, unless that has been told."""
        moment = self._seat.moment
        view = moment.view
        if moment.moving or moment.ending or self.answering():
            return
        if view.seat in view.awaited:
            if moment.turn_id not in (None, self._turn_id):
                self._turn_id = moment.turn_id
                self._emit({"event": "turn", "id": moment.turn_id, "view": _shown(view), "legal": view.legal})
        elif moves := reactions(view):
            chance = self._seat.story.table.referee.game.turns, moves
            if chance != self._chance:
                self._chance = chance
                self._emit({"event": "chance", "view": _shown(view), "legal": moves})

    def _tell_events(self, events: tuple[Event, ...]) -> None:
        for event in events:
            self._emit(event)
            if isinstance(event, Started):
                self._names = display_names(event.players)
            if isinstance(event, Started | Left | RoundEnded | MatchEnded):
                log.info("%s", event_text(event, self._names))

    def _tell_hand(self, view: View) -> None:
        # A new hand is told after its `deal`, for programs that start a round afresh on that event.
        if view.hand != self._hand and not (view.hand and view.phase == "dealing"):
            self._hand = view.hand
            self._emit({"event": "hand", "cards": view.hand})

    def _tell_waiting(self) -> None:
        holdup = self._seat.moment.holdup
        if self._waiting == (holdup.waiting_for, holdup.paused):
            return
        self._waiting = holdup.waiting_for, holdup.paused
        self._emit({"event": "waiting", "seats": holdup.waiting_for, "paused": holdup.paused})
        names = ", ".join(self._names[seat] for seat in holdup.waiting_for)
        if holdup.paused:
            log.warning("%s", _("Paused, with too few to go on. Waiting for: {names}.").format(names=names))
        elif names:
            log.warning("%s", _("Waiting for: {names}.").format(names=names))
