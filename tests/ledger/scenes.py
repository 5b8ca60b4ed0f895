"""A ledger knows no cards, so these tests give it a game of words, and sign for any seat that they like."""

from collections import deque
from random import Random

from msgspec import Struct

from p2puno.ledger.chain import Chain, Faults
from p2puno.ledger.history import History, Link
from p2puno.ledger.ledger import Ledger
from p2puno.ledger.messages import Proposal, Status, decode_message
from p2puno.ledger.patience import Patience
from p2puno.ledger.records import (
    Departure,
    Entry,
    Header,
    Opened,
    Opening,
    Ordinary,
    Regroup,
    Sealed,
    encode,
    step_hash,
)
from p2puno.ledger.signing import Identity, Signer, seal_opening

GRACE_SECONDS = 10
TICK_SECONDS = 0.25


class Words(Struct, frozen=True):
    """The word "false" is false, "end" ends the match, and "ask 2" makes seat 2 owe a note."""

    over: bool = False
    debtors: tuple = ()

    def faults(self, parent, notes):
        false = {seat: "word" for seat, word in notes.items() if word == b"false"}
        return false | {seat: "withheld" for seat in self.debtors if notes.get(seat) == b""}

    def after(self, parent, notes):
        if faults := self.faults(parent, notes):
            raise Faults(faults)
        asked = tuple(int(word[4:]) for word in notes.values() if word.startswith(b"ask "))
        return Words(b"end" in notes.values(), asked)

    def without(self, departures):
        return Words(self.over) if departures else self


def identity(seat):
    return Identity(bytes([seat + 1]) * 32)


def entry(seat):
    return Entry(identity(seat).public, f"P{seat}", False, None, bytes(32))


def sealed_opening(roster, rules=()):
    opening = Opening(1, tuple(roster), rules)
    return Opened(opening, tuple(seal_opening(identity(seat), opening, seat) for seat in range(len(roster))))


def ordinary(chain, notes=None):
    return Ordinary(chain.next_header, tuple((notes or {0: b"hi"}).items()))


def regroup(chain, epoch, *departures):
    """A plain seat among the departures is silent."""
    departures = tuple(Departure(d, "silent", None) if isinstance(d, int) else d for d in departures)
    members = tuple(seat for seat in chain.members if all(seat != d.seat for d in departures))
    return Regroup(Header(epoch, chain.header.height + 1, chain.tip, members), departures)


class Table:
    """Every seat's key, and the chain after the opening step."""

    def __init__(self, seats, rules=()):
        self.opened = sealed_opening([entry(seat) for seat in range(seats)], rules)
        self.start = Chain.opened(self.opened, lambda opening: Words())
        self.signers = [Signer(identity(seat), self.start.tip, seat) for seat in range(seats)]

    def note(self, seat, chain, payload):
        return self.signers[seat].note(chain.next_header, payload)

    def seal(self, seat, step):
        return self.signers[seat].seal(step.header, step_hash(step))

    def sealed(self, step):
        return Sealed(step, tuple(self.seal(seat, step).signature for seat in step.header.members))

    def proposal(self, step, *seats):
        seats = seats or [self.start.proposer(step.header.epoch)]
        return Proposal(step, tuple((seat, self.seal(seat, step).signature) for seat in seats))

    def goodbye(self, seat, chain):
        return Departure(seat, "goodbye", self.signers[seat].goodbye(chain.tip))


class Circle(Table):
    """Real ledgers at the `live` seats, on a perfect network. The test speaks for the other seats."""

    def __init__(self, seats, live=None, asks=(), grace_seconds=GRACE_SECONDS):
        super().__init__(seats)
        self.now = 0.0
        self.passes = lambda sender, receiver, message: True
        self.sent = []
        """Every (sender, receiver, message) so far."""
        self.words = {}
        """What each seat says in its next note."""
        self.records = {seat: [] for seat in range(seats)}
        self.kept = {seat: {} for seat in range(seats)}
        self.ledgers = {}
        self._asks = asks
        self._grace_seconds = grace_seconds
        self._wire = deque()
        self._entropy = Random(0).randbytes
        for seat in range(seats) if live is None else live:
            self._sit(seat, History(self.start))

    def __getitem__(self, seat):
        return self.ledgers[seat]

    def _sit(self, seat, history, *stored):
        patience = Patience(seat, len(self.signers), self._grace_seconds, seat in self._asks, self.now)
        self.ledgers[seat] = Ledger(
            self.signers[seat], history, patience, lambda _: self.words.pop(seat, b""), self._entropy, *stored
        )

    def kill(self, *seats):
        for seat in seats:
            del self.ledgers[seat]

    def restart(self, *seats):
        for seat in seats:
            history = History(self.start)
            for record in self.records[seat]:
                if isinstance(record, Sealed):
                    history.make_final(Link(record, history.tip.follow(record)))
            evidence = [record for record in self.records[seat] if not isinstance(record, Sealed)]
            self._sit(seat, history, self.kept[seat], evidence)

    def split(self, *groups):
        self.passes = lambda sender, receiver, _: any({sender, receiver} <= set(group) for group in groups)

    def heal(self):
        self.passes = lambda sender, receiver, message: True

    def say(self, seat, word):
        self.words[seat] = word
        self.settle()

    def tell(self, receiver, sender, *messages):
        for message in messages:
            self[receiver].receive(sender, encode(message), self.now)
        self.settle()

    def status(self, chain=None, **fields):
        """That of a member who is at this chain's tip, with nothing in hand."""
        chain = chain or self.start
        empty = {
            "ahead": (),
            "epoch": chain.header.epoch,
            "notes": (),
            "seals": (),
            "overdue": (),
            "votes": (),
        }
        return Status(chain.tip, *chain.rank, **empty | fields)

    def settle(self):
        """Do all that takes no time."""
        while sum(map(self._advance, self.ledgers)):
            while self._wire:
                sender, receiver, data, message = self._wire.popleft()
                if receiver in self.ledgers and self.passes(sender, receiver, message):
                    self[receiver].receive(sender, data, self.now)

    def wait(self, seconds):
        for _ in range(round(seconds / TICK_SECONDS)):
            self.now += TICK_SECONDS
            self.settle()

    def _advance(self, seat):
        output = self[seat].advance(self.now)
        self.kept[seat] |= output.keep
        self.records[seat] += output.records
        for receiver, data in output.sends:
            message = decode_message(data)
            self.sent.append((seat, receiver, message))
            self._wire.append((seat, receiver, data, message))
        return bool(output)

    def sent_by(self, seat, kind):
        """Each message of that kind once, in order."""
        return list(dict.fromkeys(m for sender, _, m in self.sent if sender == seat and isinstance(m, kind)))

    def has_sealed(self, seat, step):
        seal = self.seal(seat, step)
        proposals = [proposal for proposal in self.sent_by(seat, Proposal) if proposal.step == step]
        return any((seat, seal.signature) in p.seals for p in proposals) or seal in self.sent_by(
            seat, type(seal)
        )

    def departures(self, seat):
        steps = [record.step for record in self.records[seat] if isinstance(record, Sealed)]
        return [(d.seat, d.why) for step in steps if isinstance(step, Regroup) for d in step.departures]
