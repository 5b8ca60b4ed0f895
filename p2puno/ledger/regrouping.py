"""Which regroups a peer may seal, and which one it would propose and when."""

from collections.abc import Callable, Collection, Mapping
from typing import Generic

from p2puno.ledger.chain import Chain, R, majority
from p2puno.ledger.history import History
from p2puno.ledger.patience import Patience
from p2puno.ledger.promise import Promise
from p2puno.ledger.records import (
    Departure,
    Evidence,
    FalseNote,
    Goodbye,
    Header,
    Regroup,
    accused,
)

MAX_EPOCH_JUMP = 2**20
"""Keeps a liar from using up the epochs."""
PROPOSER_PAUSE_SECONDS = 1.0
"""Between two regroups of one proposer, so that a liar can't dodge what it owes by regrouping."""
FIRST_BACKOFF_SECONDS = 0.4
LONGEST_BACKOFF_SECONDS = 8.0


class Regrouping(Generic[R]):
    def __init__(
        self,
        seat: int,
        history: History[R],
        patience: Patience,
        promise: Promise,
        entropy: Callable[[int], bytes],
    ) -> None:
        self._seat = seat
        self._history = history
        self._patience = patience
        self._entropy = entropy
        self.promise = promise
        self.grounds: dict[int, Goodbye | Evidence] = {}
        """Checked, against each seat."""
        self._sealed_at: dict[int, float] = {}
        self._attempts = 0
        self._propose_at: float | None = None

    @property
    def epoch(self) -> int:
        """The highest in which this peer may have signed."""
        return max(self.promise.epoch, self._history.tip.header.epoch)

    def hold(self, grounds: Goodbye | Evidence) -> None:
        self.grounds[grounds.seat if isinstance(grounds, Goodbye) else accused(grounds)] = grounds

    def proven(self, base: Chain[R]) -> dict[int, Departure]:
        """The departures that this peer could justify in a regroup on that chain."""
        found = {}
        for seat, grounds in self.grounds.items():
            if seat not in base.members or seat == self._seat:
                continue
            if isinstance(grounds, Goodbye):
                if grounds.tip in base.recent:
                    found[seat] = Departure(seat, "goodbye", grounds)
            elif not isinstance(grounds, FalseNote) or grounds.note.header == base.next_header:
                found[seat] = Departure(seat, "cheated", grounds)
        return found

    def enough(self, base: Chain[R], members: Collection[int], proven: Collection[int]) -> bool:
        """Rule 4."""
        uncounted = {*proven, *(s for s, why in base.departed.items() if why in ("goodbye", "cheated"))}
        counted = [seat for seat in base.members if seat not in uncounted]
        return majority(members, counted) and self.promise.permits(members, base.header.epoch, uncounted)

    def may_seal(self, step: Regroup, now: float) -> Chain[R] | None:
        """The chain that the regroup builds on, if this peer's own rules let it seal."""
        header = step.header
        base = self._history.chain_at(header.parent)
        if base is None or self._seat not in header.members:
            return None
        if not self._is_new(header.epoch) or not self._contains_tip(base):
            return None
        if now < self._sealed_at.get(base.proposer(header.epoch), -1e9) + PROPOSER_PAUSE_SECONDS:
            return None
        proven = {departure.seat for departure in step.departures if departure.grounds is not None}
        unproven = {departure.seat for departure in step.departures} - proven
        known = self.proven(base)
        counted = [seat for seat in base.members if seat not in proven]
        willing = self._patience.given_up(counted) | self._patience.votes | self._patience.unwanted(counted)
        acceptable = (
            self.enough(base, header.members, proven)
            and known.keys().isdisjoint(header.members)
            and unproven <= willing | known.keys()  # rule 5
        )
        return base if acceptable else None

    def _is_new(self, epoch: int) -> bool:
        """Rule 1."""
        return self.epoch < epoch <= max(self.epoch, self._base().header.epoch) + MAX_EPOCH_JUMP

    def _contains_tip(self, base: Chain[R]) -> bool:
        """Rule 2."""
        return self._history.path_to(base) is not None

    def _base(self) -> Chain[R]:
        return self._history.best(self._seat)

    def sealed(self, header: Header, now: float) -> None:
        tip = self._history.tip
        self.promise = self.promise.sealing(header, tip.header.epoch)
        self._sealed_at[tip.proposer(header.epoch)] = now
        self._attempts += 1
        self._propose_at = None

    def succeeded(self) -> None:
        self._attempts = 0
        self._propose_at = None

    @property
    def deadline(self) -> float | None:
        return self._propose_at

    def proposal(self, settled: bool, now: float) -> Regroup | None:
        """A regroup to propose, once one has been called for throughout a random back-off."""
        base = self._base()
        departures = self._departures(base, settled)
        if departures is None:
            self._propose_at = None
            return None
        if self._propose_at is None:
            self._propose_at = now + self._backoff_seconds()
        if now < self._propose_at:
            return None
        self._propose_at = None
        members = tuple(seat for seat in base.members if seat not in departures)
        header = Header(self._next_epoch(base, members), base.header.height + 1, base.tip, members)
        return Regroup(header, tuple(departures[seat] for seat in sorted(departures)))

    def _backoff_seconds(self) -> float:
        chance = self._entropy(1)[0] / 256
        if self._attempts == 0:
            return FIRST_BACKOFF_SECONDS * chance
        return min(LONGEST_BACKOFF_SECONDS, 2.0 ** min(self._attempts, 8)) * (1 + chance) / 2

    def _departures(self, base: Chain[R], settled: bool) -> Mapping[int, Departure] | None:
        patience = self._patience
        proven = self.proven(base)
        counted = [seat for seat in base.members if seat not in proven]
        unwanted = patience.unwanted(counted)
        if settled and not proven and not unwanted:
            return None
        absent = patience.absent(counted)
        unheard = {seat for seat in counted if seat not in patience.statuses and seat != self._seat}
        for leaving in (unwanted, unwanted & absent):
            members = [seat for seat in counted if seat not in leaving]
            # Sealing binds (rule 4), so only propose what every member is there to seal.
            there = (absent | unheard).isdisjoint(members)
            if there and (leaving or proven or not settled) and self.enough(base, members, proven):
                return proven | {
                    seat: Departure(seat, "voted" if patience.voters(seat, counted) else "silent", None)
                    for seat in leaving
                }
        return None

    def _next_epoch(self, base: Chain[R], members: Collection[int]) -> int:
        own = max(self.epoch, base.header.epoch)
        claimed = [status.epoch for seat, status in self._patience.statuses.items() if seat in members]
        above = min(max([own, *claimed]), own + MAX_EPOCH_JUMP // 2) + 1
        return above + (self._seat - above) % len(base.roster.identities)
