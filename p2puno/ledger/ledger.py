"""One member's side of the agreement: messages and the time in, writes and messages out.

The five sealing rules that comments refer to are in protocol/agreement.md.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, Literal

from msgspec import Struct, structs

from p2puno.ledger.ballot import Ballot
from p2puno.ledger.chain import Broken, Chain, Faults, R
from p2puno.ledger.history import History, Link
from p2puno.ledger.messages import Message, Proposal, Status, decode_message
from p2puno.ledger.patience import HEARTBEAT_SECONDS, Patience
from p2puno.ledger.promise import Promise
from p2puno.ledger.records import (
    Closing,
    Departure,
    Evidence,
    FalseNote,
    Goodbye,
    Malformed,
    Note,
    Ordinary,
    Record,
    Regroup,
    Seal,
    Sealed,
    Step,
    accused,
    encode,
    step_hash,
)
from p2puno.ledger.regrouping import Regrouping
from p2puno.ledger.signing import Signer

MAX_EARLY_MESSAGES = 24
"""Notes and seals kept from each sender for a step that this peer has not reached."""
RESEND_SECONDS = 0.4
"""Nothing is sent again sooner than this: it is probably on its way."""
DISTRUST_SECONDS = 1.0
"""After a costly check has failed, its sender's next one waits this long."""

Ending = Literal["finished", "left", "put_out"]


class Output(Struct, Generic[R]):
    """Carry it out in this order: `keep` and `records` must be on disk before anything is sent."""

    keep: dict[str, bytes] = {}
    """Small values that replace any earlier one of the same name."""
    records: list[Record] = []
    """To append to the transcript."""
    sends: list[tuple[int, bytes]] = []
    final: list[Link[R]] = []

    def __bool__(self) -> bool:
        return bool(self.keep or self.records or self.sends)


class Holdup(Struct, frozen=True):
    waiting_for: tuple[int, ...] = ()
    paused: bool = False
    """The others are too few to go on without them."""
    undecided: tuple[int, ...] = ()
    """Their grace time is over, and this peer's person has not said to go on."""


class Ledger(Generic[R]):
    def __init__(
        self,
        signer: Signer,
        history: History[R],
        patience: Patience,
        speak: Callable[[Chain[R]], bytes],
        entropy: Callable[[int], bytes],
        promise: Promise | None = None,
        evidence: Iterable[Evidence] = (),
    ) -> None:
        """`speak` gives this peer's note on a final tip. A `promise` means that it has been restarted."""
        self._signer = signer
        self._seat = signer.seat
        self._speak = speak
        self.history = history
        self.patience = patience
        self._regrouping = Regrouping(self._seat, history, patience, promise or Promise(), entropy)
        for item in evidence:
            self._regrouping.hold(item)
        # It may have signed anything in these epochs, and has forgotten what.
        self._forgotten_epoch = -1 if promise is None else self._regrouping.epoch
        self._ballot = self._new_ballot()
        self._inbox: deque[tuple[int, Message]] = deque()
        self._early: dict[int, deque[Note | Seal]] = {}
        self._proposals: dict[int, Proposal] = {}
        self._answered_at: dict[int, float] = {}
        self._distrusted_at: dict[int, float] = {}
        self._output: Output[R] = Output()
        self._now = self._changed_at = self._heartbeat_at = float("-inf")
        self._announced: object = None
        self._leaving = False
        self.departure: Departure | None = None
        """This peer's own, from a fully sealed regroup."""
        self.holdup = Holdup()

    # What the owner of a ledger calls.

    @property
    def chain(self) -> Chain[R]:
        return self.history.tip

    @property
    def ending(self) -> Ending | None:
        if self.chain.closed:
            return "finished"
        if self._regrouping.promise.goodbye:
            return "left"
        return "put_out" if self.departure else None

    @property
    def acknowledged(self) -> bool:
        """Nobody needs this peer any more: the others have the closing step, or have let it go."""
        statuses = self.patience.statuses
        return self.departure is not None or (
            self.chain.closed
            and all(seat in statuses and statuses[seat].tip == self.chain.tip for seat in self._others())
        )

    @property
    def deadline(self) -> float:
        """When to call `advance` again if nothing arrives."""
        propose_at = self._regrouping.deadline
        return self._heartbeat_at if propose_at is None else min(self._heartbeat_at, propose_at)

    @property
    def notes_in(self) -> int:
        return len(self._ballot.notes) if self._ballot else 0

    def receive(self, sender: int, data: bytes, now: float) -> None:
        """Take a message that is known to come from that seat. The work is left to `advance`."""
        try:
            message = decode_message(data)
        except Malformed:
            return
        self.patience.heard(sender, now)
        self._inbox.append((sender, message))

    def greet(self, seat: int) -> None:
        """A link to that seat has come up: don't wait for the next heartbeat."""
        self._answered_at.pop(seat, None)
        self._send([seat], self.status())

    def leave(self) -> None:
        self._leaving = True

    def advance(self, now: float) -> Output[R]:
        """Do some of what can be done. Call it until its output is empty."""
        self._now = now
        seconds = self.patience.elapsed(now)
        while self._inbox and not self._output.final:
            self._handle(*self._inbox.popleft())
        # A final step is handed over at once, as what follows it can take long.
        if not self._output.final:
            self._act()
        self._keep_time(seconds)
        self._announce()
        output, self._output = self._output, Output()
        return output

    def status(self) -> Status:
        chain, ballot = self.chain, self._ballot
        return Status(
            tip=chain.tip,
            tip_epoch=chain.header.epoch,
            tip_height=chain.header.height,
            ahead=self.history.loose_tips(),
            epoch=self._regrouping.epoch,
            notes=tuple(sorted(ballot.notes)) if ballot else (),
            seals=tuple(sorted(ballot.seals)) if ballot else (),
            overdue=tuple(sorted(self.patience.given_up(chain.members))),
            votes=tuple(sorted(self.patience.votes.intersection(chain.members))),
        )

    # Incoming messages.

    def _handle(self, sender: int, message: Message) -> None:
        if isinstance(message, Status):
            self.patience.statuses[sender] = message
            self._answer(sender, message)
        elif sender not in self.chain.members or self.departure:
            return
        elif isinstance(message, Note | Seal):
            self._take(sender, message)
        elif isinstance(message, Proposal):
            self._take_proposal(sender, message)
        elif self._trusts(sender):
            if isinstance(message, Sealed):
                self._take_sealed(sender, message)
            else:
                self._take_grounds(sender, message)

    def _trusts(self, sender: int) -> bool:
        return self._now >= self._distrusted_at.get(sender, float("-inf")) + DISTRUST_SECONDS

    def _take(self, sender: int, item: Note | Seal) -> None:
        if self._ballot and item.header == self._ballot.header:
            if evidence := self._ballot.take(item):
                self._accuse(evidence)
        elif (item.header.epoch, item.header.height) > self.chain.rank:
            self._early.setdefault(sender, deque(maxlen=MAX_EARLY_MESSAGES)).append(item)

    def _take_proposal(self, sender: int, proposal: Proposal) -> None:
        header, ballot = proposal.step.header, self._ballot
        if header.epoch > self._regrouping.epoch:
            self._proposals[sender] = proposal
        elif ballot and (header.epoch, header.height) == (ballot.header.epoch, ballot.header.height):
            for seal in _seals_of(proposal):
                if evidence := ballot.take(seal):
                    self._accuse(evidence)

    def _take_sealed(self, sender: int, sealed: Sealed) -> None:
        parent = self.history.chain_at(sealed.step.header.parent)
        tip = step_hash(sealed.step)
        if parent is None or self.history.chain_at(tip):
            return
        ballot = self._ballot
        if ballot and ballot.choice and ballot.choice[1].tip == tip:
            checked = ballot.choice[1]
            if checked.roster.sealed_by_all(checked.header, tip, sealed.seals):
                self._add(Link(sealed, checked))
            return
        try:
            self._add(Link(sealed, parent.follow(sealed)))
        except (Broken, Faults):
            self._distrusted_at[sender] = self._now

    def _take_grounds(self, sender: int, grounds: Goodbye | Evidence) -> None:
        goodbye = isinstance(grounds, Goodbye)
        seat = grounds.seat if isinstance(grounds, Goodbye) else accused(grounds)
        base = self.history.best(self._seat)
        held = self._regrouping.proven(base).get(seat)
        if seat == self._seat or seat not in base.members or (held and (goodbye or held.why == "cheated")):
            return
        if isinstance(grounds, Goodbye):
            if base.justifies(Departure(seat, "goodbye", grounds)):
                self._regrouping.hold(grounds)
                self._send(self._others(), grounds)
        elif base.fault_shown(grounds):
            self._accuse(grounds)
        elif not isinstance(grounds, FalseNote) or grounds.note.header == base.next_header:
            self._distrusted_at[sender] = self._now

    def _accuse(self, evidence: Evidence) -> None:
        seat = accused(evidence)
        held = self._regrouping.proven(self.history.best(self._seat)).get(seat)
        if self.ending or (held and held.why == "cheated") or self._regrouping.grounds.get(seat) == evidence:
            return
        self._regrouping.hold(evidence)
        # A transcript can show a note to be false only right after that note's parent.
        if not isinstance(evidence, FalseNote) or evidence.note.header == self.chain.next_header:
            self._output.records.append(evidence)
        self._send(self._others(), evidence)

    def _answer(self, seat: int, status: Status) -> None:
        """Send what that status shows to be lacking, whoever wrote it."""
        if self._now < self._answered_at.get(seat, float("-inf")) + RESEND_SECONDS:
            return
        member = seat in self.chain.members
        if member and self._now < self._changed_at + RESEND_SECONDS:
            return
        lacking: list[Message] = [*self.history.lacking(seat, status)]
        if member:
            proven = self._regrouping.proven(self.history.best(self._seat))
            lacking += [departure.grounds for departure in proven.values() if departure.grounds]
            lacking += self._lacking_from_ballot(seat, status)
        for message in lacking:
            self._send([seat], message)
            self._answered_at[seat] = self._now

    def _lacking_from_ballot(self, seat: int, status: Status) -> list[Message]:
        ballot = self._ballot
        if ballot is None or seat not in ballot.header.members or status.epoch > ballot.header.epoch:
            return []
        if ballot.choice and isinstance(ballot.choice[0], Regroup):
            behind = status.epoch < ballot.header.epoch or not ballot.seals.keys() <= set(status.seals)
            return [_proposal(ballot, ballot.choice[0])] if behind else []
        if status.tip != self.chain.tip:
            return []
        return [
            *(note for note in ballot.notes.values() if ballot.split or note.seat not in status.notes),
            *(seal for seal in ballot.seals.values() if ballot.split or seal.seat not in status.seals),
        ]

    # This peer's own signatures.

    @property
    def _settled(self) -> bool:
        """Ordinary steps may be signed: the tip is in the latest epoch, which began in this run."""
        return self._forgotten_epoch < self.chain.header.epoch == self._regrouping.epoch

    def _new_ballot(self) -> Ballot[R] | None:
        chain = self.chain
        return Ballot(chain.roster, chain.next_header) if self._settled and not chain.closed else None

    def _act(self) -> None:
        regrouping = self._regrouping
        if self.departure or regrouping.promise.goodbye:
            return
        if self._leaving and not self.chain.closed and regrouping.promise.frees(self.chain.header):
            regrouping.promise = structs.replace(
                regrouping.promise, goodbye=self._signer.goodbye(self.chain.tip)
            )
            self._output.keep["promise"] = encode(regrouping.promise)
            self._ballot = None
            self._heartbeat_at = self._now
            return
        self._join_regroup()
        # After the closing step a peer still seals regroups, which let a latecomer past rule 3.
        if not self.chain.closed and (step := regrouping.proposal(self._settled, self._now)):
            self._seal(step, self.history.best(self._seat).after(step))
        if self._ballot and self._settled:
            self._take_part(self._ballot)
        if self._ballot and (link := self._ballot.fully_sealed()):
            self._ballot = None
            self._add(link)

    def _join_regroup(self) -> None:
        for sender, proposal in sorted(self._proposals.items(), key=lambda item: -item[1].step.header.epoch):
            step = proposal.step
            base = self._regrouping.may_seal(step, self._now) if self._trusts(sender) else None
            if base is None:
                continue
            del self._proposals[sender]
            seals = _seals_of(proposal)
            proposer = base.proposer(step.header.epoch)
            try:
                if not any(seal.seat == proposer and base.roster.signed(seal) for seal in seals):
                    raise Broken("seal")
                chain = base.after(step)
            except (Broken, Faults):
                self._distrusted_at[sender] = self._now
                continue
            self._seal(step, chain, seals)
            return

    def _take_part(self, ballot: Ballot[R]) -> None:
        chain = self.chain
        if ballot.choice or self._regrouping.proven(chain):
            return
        if chain.referee.over:
            self._seal(Closing(ballot.header), chain.after(Closing(ballot.header)))
            return
        if self._seat not in ballot.notes:
            payload = self._speak(chain)
            if not payload and not ballot.begun:
                return
            ballot.notes[self._seat] = self._signer.note(ballot.header, payload)
            self._send(self._others(), ballot.notes[self._seat])
            self._changed_at = self._now
            if self._others():
                return  # Let the note go out before checking everybody's.
        if ballot.without_note:
            return
        step = ballot.ordinary_step()
        try:
            self._seal(step, chain.after(step))
        except Faults as faults:
            if self._seat in faults.reasons:
                raise
            for seat in faults.reasons:
                self._accuse(FalseNote(ballot.notes[seat]))

    def _seal(self, step: Step, chain: Chain[R], others: Iterable[Seal] = ()) -> None:
        seal = self._signer.seal(step.header, chain.tip)
        if isinstance(step, Regroup):
            self._regrouping.sealed(step.header, self._now)
            self._output.keep["promise"] = encode(self._regrouping.promise)
            self._ballot = Ballot(chain.roster, step.header)
        ballot = self._ballot
        assert ballot is not None
        ballot.choice = step, chain
        ballot.seals[self._seat] = seal
        self._changed_at = self._now
        if not isinstance(step, Regroup):
            self._send(self._others(), seal)
            return
        for other in others:
            ballot.take(other)
        proposals, self._proposals = self._proposals, {}
        for sender, proposal in proposals.items():
            self._take_proposal(sender, proposal)
        self._send([seat for seat in step.header.members if seat != self._seat], _proposal(ballot, step))

    # Finality.

    def _add(self, link: Link[R]) -> None:
        """Take a checked, fully sealed step."""
        if not self.history.chain_at(link.chain.tip):
            self.history.add(link)
        if self.chain.closed:
            return
        step = link.sealed.step
        if self._seat in link.chain.members:
            if self._regrouping.promise.goodbye or not self._may_become_final(link.chain):
                return
        elif isinstance(step, Regroup) and step.header.epoch > self.chain.header.epoch:
            self.departure = next((d for d in step.departures if d.seat == self._seat), None)
            self._ballot = None
        else:
            return
        for ancestor in self.history.path_to(link.chain) or ():
            if not self.chain.closed:
                self._make_final(ancestor)

    def _may_become_final(self, chain: Chain[R]) -> bool:
        """Rule 3."""
        return chain.header.epoch >= self._regrouping.epoch

    def _make_final(self, link: Link[R]) -> None:
        self.history.make_final(link)
        self._output.records.append(link.sealed)
        self._output.final.append(link)
        self._changed_at = self._now
        self._regrouping.succeeded()
        if isinstance(link.sealed.step, Ordinary):
            self.patience.paid(seat for seat, _ in link.sealed.step.notes)
        self._ballot = None if self.departure else self._new_ballot()
        early, self._early = self._early, {}
        for sender, items in early.items():
            self._inbox.extendleft((sender, item) for item in reversed(items))

    # Time.

    def _keep_time(self, seconds: float) -> None:
        if self.ending:
            self.holdup = Holdup()
            return
        patience, regrouping = self.patience, self._regrouping
        base = self.history.best(self._seat)
        proven = regrouping.proven(base)
        counted = {seat for seat in base.members if seat not in proven}
        absent = patience.absent(counted)
        owing = absent | (self._owing(absent) & counted) - {self._seat}
        if not owing and self._settled:
            patience.relax(seconds)
        elif regrouping.enough(base, counted - absent, proven) and not self._output.final:
            # A peer that hears no majority may be the one who is cut off, so its clock stands still.
            patience.charge(owing, seconds)
        waiting_for = absent | patience.late(owing)
        paused = bool(waiting_for) and not regrouping.enough(base, counted - waiting_for, proven)
        undecided = () if paused else sorted(patience.undecided(waiting_for))
        self.holdup = Holdup(tuple(sorted(waiting_for)), paused, tuple(undecided))

    def _owing(self, absent: set[int]) -> set[int]:
        ballot = self._ballot
        # While somebody is absent, the others can't be expected to finish the step.
        if ballot is None or not absent.isdisjoint(ballot.header.members):
            return set()
        if ballot.choice:
            return set(ballot.without_seal)
        if ballot.begun:
            return set(ballot.without_note)
        return set(self.chain.referee.debtors)

    def _announce(self) -> None:
        patience, chain = self.patience, self.chain
        news = (patience.given_up(chain.members), set(patience.votes), chain.closed)
        if self._now < self._heartbeat_at and news == self._announced:
            return
        self._announced = news
        self._heartbeat_at = self._now + HEARTBEAT_SECONDS
        if self.departure:
            return
        self._send(self._others(), self.status())
        if goodbye := self._regrouping.promise.goodbye:
            self._send(self._others(), goodbye)

    def _others(self) -> list[int]:
        return [seat for seat in self.chain.members if seat != self._seat]

    def _send(self, seats: Iterable[int], message: Message) -> None:
        data = encode(message)
        self._output.sends += [(seat, data) for seat in seats]


def _proposal(ballot: Ballot[R], step: Regroup) -> Proposal:
    sealed = sorted(ballot.seals.keys() - set(ballot.without_seal))
    return Proposal(step, tuple((seat, ballot.seals[seat].signature) for seat in sealed))


def _seals_of(proposal: Proposal) -> list[Seal]:
    step = step_hash(proposal.step)
    return [Seal(proposal.step.header, seat, step, signature) for seat, signature in proposal.seals]
