"""From a person's presses to moves: the cursor, the choice that a card needs, and an armed UNO.

Every move sent is one that the view offers, so there is no rule here.
"""

from collections.abc import Callable

from msgspec.structs import replace

from p2puno.engine.cards import Face
from p2puno.engine.moves import Kind, Move
from p2puno.i18n import _
from p2puno.node.commands import Command, MakeMove
from p2puno.node.screens import TableScreen
from p2puno.text import blocked_text, refusal_text
from p2puno.ui.prompts import why_no_draw


class Controls:
    def __init__(self, table: TableScreen, send: Callable[[Command], None]) -> None:
        self.table = table
        self.cursor = 0
        self.choices: tuple[Move, ...] = ()
        """The moves between which the person is choosing: a card's colours or targets."""
        self.choice = 0
        self.armed = False
        self.remark = ""
        """Why the last press did nothing."""
        self._send = send
        self._sent = False
        self._aim()

    @property
    def playable(self) -> set[Face]:
        return {move.card for move in self.table.view.legal if move.card}

    @property
    def busy(self) -> bool:
        """A second press of the same key must not become a second move."""
        return self._sent or self.table.moving

    def offered(self, kind: Kind) -> Move | None:
        return next((move for move in self.table.view.legal if move.move == kind), None)

    def follow(self, table: TableScreen) -> None:
        before, self.table = self.table, table
        old, view = before.view, table.view
        self._sent = False
        if view.hand != old.hand:
            face = old.hand[self.cursor] if old.hand else None
            nearest = max(0, min(self.cursor, len(view.hand) - 1))
            self.cursor = view.hand.index(face) if face in view.hand else nearest
        if (table.turn_id, view.legal) != (before.turn_id, old.legal):
            self.remark = ""
            self._aim()
        if self.armed and view.can_call:
            # Armed while the play was already on its way, so the call has to follow it.
            self._send(MakeMove(Move("uno")))
        if len(view.hand) != 2 or view.round != old.round:
            self.armed = False

    def _aim(self) -> None:
        """Put the cursor on a card worth looking at, and keep an open choice only while it stands."""
        view, playable = self.table.view, self.playable
        if self.choices != self._ways_to_play(self.choices[0].card if self.choices else None):
            self.choices = ()
        if view.phase == "color":
            self._offer(tuple(move for move in view.legal if move.move == "color"))
        elif view.drawn in view.hand:
            self.cursor = view.hand.index(view.drawn)
        elif playable and view.hand[self.cursor] not in playable:
            self.cursor = min(map(view.hand.index, playable))

    def _ways_to_play(self, face: Face | None) -> tuple[Move, ...]:
        return tuple(move for move in self.table.view.legal if move.move == "play" and move.card == face)

    def _offer(self, choices: tuple[Move, ...]) -> None:
        self.choices, self.choice = choices, 0

    def step(self, by: int, *, wrap: bool = True) -> None:
        self.remark = ""
        if self.choices:
            self.choice = (self.choice + by) % len(self.choices)
        elif cards := len(self.table.view.hand):
            self.cursor = (self.cursor + by) % cards if wrap else max(0, min(cards - 1, self.cursor + by))

    def step_to_playable(self, by: int) -> None:
        hand, playable = self.table.view.hand, self.playable
        steps = (by * distance for distance in range(1, len(hand) + 1))
        self.step(next((step for step in steps if hand[(self.cursor + step) % len(hand)] in playable), 0))

    def pick(self, place: int) -> None:
        """Play a card, or ask what it needs, or say why it can't be played."""
        view = self.table.view
        if self.busy or place >= len(view.hand):
            return
        self.cancel()
        self.cursor, face = place, view.hand[place]
        ways = self._ways_to_play(face)
        if not ways:
            self.remark = blocked_text(self.table.blocked.get(face, "not_now"), view)
        elif len(ways) == 1:
            self.make(ways[0])
        else:
            self._offer(ways)

    def confirm(self) -> None:
        if self.choices:
            self.make(self.choices[self.choice])
        else:
            self.pick(self.cursor)

    def cancel(self) -> None:
        """The colour of a Wild turned up at the deal has to be named, so that choice stays."""
        self.remark = ""
        if self.choices and self.choices[0].move == "play":
            self.choices = ()

    def make(self, move: Move) -> None:
        if self.busy:
            return
        self.cancel()
        self._sent = True
        if move.move == "play":
            move = replace(move, uno=self.armed)
        self._send(MakeMove(move, self.table.turn_id))

    def draw(self) -> None:
        """Take cards from the pile, whether one for the turn or a penalty."""
        view = self.table.view
        if move := self.offered("draw") or self.offered("accept"):
            self.make(move)
        elif view.seat is not None and not self.busy:
            self.remark = why_no_draw(view)

    def jump_in(self) -> None:
        if (move := self.offered("play")) and move.card:
            self.pick(self.table.view.hand.index(move.card))

    def call_uno(self) -> None:
        view = self.table.view
        if view.can_call:
            self._send(MakeMove(Move("uno")))
        elif len(view.hand) == 2:
            self.armed = True
        elif len(view.hand) > 2:
            self.remark = _("Not yet: call UNO as you play your last card but one.")

    def catch(self, seat: int | None = None) -> None:
        catchable = self.table.view.catchable
        if catchable:
            self._send(MakeMove(Move("catch", target=catchable[0] if seat is None else seat)))
        else:
            self.remark = refusal_text("nothing_to_catch")
