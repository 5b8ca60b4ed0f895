"""The one referee. Live peers, spectators, resume, audit and replay all feed it the same steps."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, structs

from p2puno.crypto.group import Entropy, Point
from p2puno.crypto.masking import Masked
from p2puno.engine import needs
from p2puno.engine.cards import Slot
from p2puno.engine.events import Event, Started
from p2puno.engine.game import Answer, Game
from p2puno.engine.moves import Act
from p2puno.engine.options import rules_from_pairs
from p2puno.errors import Problem
from p2puno.ledger.chain import Chain, Faults
from p2puno.ledger.records import PROTOCOL_VERSION, Opened, Opening, Why, table_id
from p2puno.table.duties import Done, Duty, ProveShuffles, Witness, first_duty
from p2puno.table.memo import Memo
from p2puno.table.moves import FalseMove, read_move


class Tally(Struct, frozen=True):
    """How much has been checked since the opening step."""

    shuffles: int = 0
    shares: int = 0
    moves: int = 0


class Referee(Struct, frozen=True):
    """The public state of a table as of one step. Nothing reachable from it is ever changed."""

    opening: Opening
    table: bytes
    entropy: Entropy
    """For the weights of batch checks only. No result depends on it."""
    memo: Memo | None
    game: Game
    keys: Mapping[int, Point] = {}
    cards: Mapping[Slot, Masked] = {}
    """A card of the pile is under every member's key, and a held one under its holder's alone."""
    duty: Duty | None = None
    """None while moves are awaited, and after the match."""
    tally: Tally = Tally()
    events: tuple[Event, ...] = ()
    """This and the next two are what the latest step did."""
    acts: Mapping[int, Act] = {}
    met: tuple[tuple[needs.Need, Answer], ...] = ()

    @property
    def over(self) -> bool:
        return self.game.over

    @property
    def debtors(self) -> tuple[int, ...]:
        return self.duty.debtors if self.duty else ()

    def faults(self, parent: bytes, notes: Mapping[int, bytes]) -> Mapping[int, str]:
        return self._read(self._witness(parent), notes)[1]

    def after(self, parent: bytes, notes: Mapping[int, bytes]) -> "Referee":
        if self.memo is None:
            return self._after(parent, notes)
        return self.memo.once((parent, *sorted(notes.items())), lambda: self._after(parent, notes))

    def _after(self, parent: bytes, notes: Mapping[int, bytes]) -> "Referee":
        witness = self._witness(parent)
        values, faults = self._read(witness, notes)
        if faults:
            raise Faults(faults)
        tally, duty = self.tally, self.duty
        game = self.game.copy()
        if duty is None:
            plays = sum(act.slot is not None for act in values.values())
            tally = Tally(tally.shuffles, tally.shares + plays, tally.moves + len(values))
            return self._carry_on(game, game.submit(values), None, tally, values)
        shuffles = len(values) if isinstance(duty, ProveShuffles) else 0
        tally = Tally(tally.shuffles + shuffles, tally.shares + duty.share_count, tally.moves)
        return self._carry_on(game, [], duty.then(witness, values), tally)

    def without(self, departures: Sequence[tuple[int, Why]]) -> "Referee":
        if not departures:
            return structs.replace(self, events=(), acts={}, met=())
        # Whatever was under way is void: it rested on the keys of those who are gone.
        game = self.game.copy()
        return self._carry_on(game, game.leave(departures), None, self.tally)

    def _witness(self, parent: bytes) -> Witness:
        return Witness(self.table, parent, self.keys, self.entropy)

    def _read(self, witness: Witness, notes: Mapping[int, bytes]) -> tuple[dict[int, Any], dict[int, str]]:
        duty = self.duty
        spoken = {seat: payload for seat, payload in notes.items() if payload}
        if self.over:
            return {}, dict.fromkeys(spoken, "uncalled-for")
        if duty is None:
            acts, faults = {}, {}
            for seat, payload in spoken.items():
                try:
                    acts[seat] = read_move(witness, self.game, self.cards, seat, payload)
                except FalseMove as false:
                    faults[seat] = false.reason
            return acts, faults
        values = duty.read_all(witness, {seat: spoken[seat] for seat in duty.debtors if seat in spoken})
        faults = {seat: "uncalled-for" for seat in spoken if seat not in duty.debtors}
        for seat in duty.debtors:
            if seat in notes and seat not in values:
                faults[seat] = duty.fault if seat in spoken else "withheld"
        return values, faults

    def _carry_on(
        self,
        game: Game,
        events: list[Event],
        progress: Duty | Done | None,
        tally: Tally,
        acts: Mapping[int, Act] | None = None,
    ) -> "Referee":
        """Answer the engine for as long as that takes no further step. `game` is this call's own copy."""
        keys, cards, met = self.keys, self.cards, []
        while not isinstance(progress, Duty) and (need := game.need) is not None:
            if progress is None:
                progress = first_duty(need, self.opening.roster, game.members, keys, cards)
                continue
            if isinstance(need, needs.Shuffle | needs.Rebuild):
                cards = {slot: cards[slot] for hand in game.hands for slot in hand}
            keys, cards = progress.keys or keys, {**cards, **progress.cards}
            met.append((need, progress.answer))
            events += game.supply(progress.answer)
            progress = None
        duty = progress if isinstance(progress, Duty) else None
        return Referee(
            self.opening, self.table, self.entropy, self.memo, game, keys, cards, duty, tally,
            tuple(events), acts or {}, tuple(met),
        )  # fmt: skip


Table = Chain[Referee]


def open_table(opened: Opened, entropy: Entropy, memo: Memo | None = None) -> Table:
    """The table after its opening step. Raises `Broken`, or `Problem` if this version can't play it."""
    return Chain.opened(opened, lambda opening: _first_referee(opening, entropy, memo))


def _first_referee(opening: Opening, entropy: Entropy, memo: Memo | None) -> Referee:
    if opening.version != PROTOCOL_VERSION:
        raise Problem(
            "This match uses protocol version {version}, which this p2puno does not know. Update p2puno.",
            version=opening.version,
        )
    rules = rules_from_pairs(opening.rules)
    game = Game(rules, [entry.person for entry in opening.roster])
    started = Started(tuple(entry.name for entry in opening.roster), rules)
    return Referee(opening, table_id(opening), entropy, memo, game)._carry_on(game, [started], None, Tally())
