"""A match as it has been told so far: what a seat and a spectator both keep of it."""

from collections import deque

from p2puno.engine.events import Dealt, Event, MatchEnded, RoundEnded
from p2puno.node.store import Summary
from p2puno.table.referee import Table

RECENT_EVENTS = 200


class Story:
    table: Table

    def __init__(self) -> None:
        self.events: deque[Event] = deque(maxlen=RECENT_EVENTS)
        self.event_count = 0
        self.round_result: RoundEnded | None = None
        self.match_result: MatchEnded | None = None

    def add(self, table: Table) -> None:
        """Each table in turn, from the opening step on."""
        self.table = table
        for event in table.referee.events:
            self.events.append(event)
            self.event_count += 1
            if isinstance(event, RoundEnded | Dealt):
                self.round_result = event if isinstance(event, RoundEnded) else None
            elif isinstance(event, MatchEnded):
                self.match_result = event

    def summary(self, seat: int | None) -> Summary:
        referee, result = self.table.referee, self.match_result
        names = tuple(entry.name for entry in referee.opening.roster)
        return Summary(names, seat, referee.game.scores, result.winner if result else None, self.table.closed)
