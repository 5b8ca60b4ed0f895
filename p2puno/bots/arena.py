"""Bots against each other on the bare engine, one round for each game."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from p2puno.bots.guard import Guarded
from p2puno.bots.loading import Factory
from p2puno.engine.events import Event, RoundEnded, Started
from p2puno.engine.options import check_players
from p2puno.engine.plain import PlainMatch
from p2puno.engine.rules import Rules

MAX_MOVES = 20_000
"""Bots that never try to go out could keep a round going for ever. It then has no winner."""

_Z = NormalDist().inv_cdf(0.975)


class Outcome(Struct, frozen=True):
    winners: tuple[int, ...]
    """By place in the list of bots: one, two partners, or nobody."""
    points: int


class Standings(Struct):
    """Each list is by place in the list of bots. Partners both get a win and its points."""

    wins: list[int]
    points: list[int]
    faults: list[int]
    games: int = 0
    undecided: int = 0

    @classmethod
    def of(cls, bots: int) -> Self:
        return cls([0] * bots, [0] * bots, [0] * bots)

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        self.undecided += not outcome.winners
        for place in outcome.winners:
            self.wins[place] += 1
            self.points[place] += outcome.points


def play_games(
    bots: Sequence[Factory], rules: Rules, games: int, seed: int, report: Callable[[int, str], None]
) -> Iterator[Outcome]:
    """Each game has new bots and a deal of its own. `report` gets a bot's place in `bots`, and its fault."""
    check_players(rules, len(bots))
    rules = replace(rules, rounds=1)
    for game in range(games):
        order = seating(len(bots), game)
        seated = [
            Guarded(bots[place](Random(f"{seed} {game} {place}")), partial(report, place)) for place in order
        ]
        match = PlainMatch(rules, len(bots), Random(f"{seed} {game}").shuffle)
        result = play_round(match, seated)
        if result is None or result.winner is None:
            yield Outcome((), 0)
        else:
            side = match.game.side
            winners = (place for seat, place in enumerate(order) if side(seat) == side(result.winner))
            yield Outcome(tuple(sorted(winners)), result.points)


def seating(count: int, game: int) -> list[int]:
    """Who sits in each seat. Every other lap is mirrored, so that no bot always follows the same one."""
    lap, shift = divmod(game, count)
    return [(shift + (-seat if lap % 2 else seat)) % count for seat in range(count)]


def play_round(match: PlainMatch, bots: Sequence[Guarded]) -> RoundEnded | None:
    """Play a new match's first round. Calls, catches and jump-ins are quicker than the turn's own move."""
    game = match.game
    events: list[Event] = [Started(tuple(map(str, game.members)), game.rules), *match.events]
    for _ in range(MAX_MOVES):
        for event in events:
            for bot in bots:
                bot.observe(event)
        if ended := [event for event in events if isinstance(event, RoundEnded)]:
            return ended[0]
        moves = {}
        if game.catchable is not None or game.rules.jump_in:
            moves = {seat: move for seat in game.members if (move := bots[seat].react(match.view(seat)))}
        events = match.moves(moves or {game.turn: bots[game.turn].choose(match.view(game.turn))})
    return None


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% score interval: the rates p for which |wins/games − p| ≤ z·√(p(1 − p)/games)."""
    middle = wins + _Z**2 / 2
    reach = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    return max(0.0, (middle - reach) / (games + _Z**2)), min(1.0, (middle + reach) / (games + _Z**2))
