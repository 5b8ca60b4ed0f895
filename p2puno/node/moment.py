"""What a seat's player and screen are shown of its peer."""

from msgspec import Struct

from p2puno.engine.cards import Card, Slot
from p2puno.engine.views import View
from p2puno.ledger.ledger import Ending, Holdup
from p2puno.table.peer import Peer

IDLE_SECONDS = 30.0
"""A player who has been awaited for this long can be voted out from a person's table."""
TIMER_SLACK_SECONDS = 5.0
"""Under `turn_seconds`, not before their own node has had this long to move for them."""


class Moment(Struct, frozen=True):
    """A seat's state, safe to read while its peer works in a thread."""

    view: View
    hand: dict[Slot, Card]
    turn_id: int | None = None
    moving: bool = False
    notes_in: int = 0
    holdup: Holdup = Holdup()
    absent_seconds: dict[int, int] = {}
    votes: dict[int, tuple[int, ...]] = {}
    idle: tuple[int, ...] = ()
    ending: Ending | None = None


class Onlooker:
    """Makes moments. It numbers this seat's turns, and times everybody's."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._turn: tuple[int, object] = (-1, None)
        self._turn_id = -1
        self._awaited_since: tuple[object, float] = (None, 0)

    def is_current(self, turn_id: int) -> bool:
        return (turn_id, self._peer.table.referee.game.turns) == (self._turn_id, self._turn[0])

    def idle_seconds(self, now: float) -> float:
        """For how long the table has been waiting for the same move."""
        game = self._peer.table.referee.game
        if self._awaited_since[0] != (game.turns, game.phase):
            self._awaited_since = (game.turns, game.phase), now
        return now - self._awaited_since[1]

    def votes(self) -> dict[int, tuple[int, ...]]:
        """The voters against each member who has any."""
        patience, members = self._peer.ledger.patience, self._peer.table.members
        if not (patience.votes or any(status.votes for status in patience.statuses.values())):
            return {}
        return {seat: tuple(sorted(voters)) for seat in members if (voters := patience.voters(seat, members))}

    def look(self, last: Moment, moving: bool, ending: Ending | None, now: float) -> Moment:
        """`last` has the view and the hand of the latest final step."""
        number, ledger, table = self._peer.seat, self._peer.ledger, self._peer.table
        patience, game, view = ledger.patience, table.referee.game, last.view
        awaited = number in game.awaited and not ending
        if awaited and self._turn != (turn := (game.turns, (view.hand, view.legal))):
            self._turn, self._turn_id = turn, table.header.height
        others = [seat for seat in table.members if seat != number]
        absent = () if ending else patience.absent(others)
        timer = game.rules.turn_seconds and game.rules.turn_seconds + TIMER_SLACK_SECONDS
        idle = game.awaited if self.idle_seconds(now) >= max(IDLE_SECONDS, timer) else ()
        return Moment(
            view=view,
            hand=last.hand,
            turn_id=self._turn_id if awaited else None,
            moving=moving,
            notes_in=ledger.notes_in if table.referee.duty else 0,
            holdup=ledger.holdup,
            absent_seconds={seat: int(patience.silent_seconds(seat)) for seat in absent},
            votes=self.votes(),
            idle=tuple(seat for seat in others if seat in idle),
            ending=ending,
        )
