"""Peers in one process with a perfect network, and the verbs that the tests of a table speak."""

import io
from collections import deque
from random import Random

from p2puno.crypto.keys import commit_key, new_secret, public_key
from p2puno.engine.moves import Move
from p2puno.engine.options import rules_to_pairs
from p2puno.engine.rules import Rules
from p2puno.ledger import transcript
from p2puno.ledger.history import History
from p2puno.ledger.records import PROTOCOL_VERSION, Entry, Opened, Opening
from p2puno.ledger.signing import Identity, seal_opening
from p2puno.table.peer import Peer, Seating, replay
from p2puno.table.referee import open_table

GRACE_SECONDS = 10


def seat_players(count, rules, rng, names=None, people=()):
    """A fully sealed opening step, and each seat's `Seating`."""
    seatings = [
        Seating(Identity(rng.randbytes(32)), seat, new_secret(rng.randbytes), GRACE_SECONDS, asks=False)
        for seat in range(count)
    ]
    roster = tuple(
        Entry(
            seating.identity.public,
            names[seat] if names else f"P{seat}",
            seat in people,
            None,
            commit_key(seating.identity.public, public_key(seating.secret)),
        )
        for seat, seating in enumerate(seatings)
    )
    opening = Opening(PROTOCOL_VERSION, roster, rules_to_pairs(rules))
    return Opened(opening, tuple(seal_opening(s.identity, opening, s.seat) for s in seatings)), seatings


class Room:
    def __init__(self, count=3, seed=0, names=None, people=(), **rules):
        self.rng = Random(seed)
        opened, self.seatings = seat_players(count, Rules(**rules), self.rng, names, people)
        self.reopen(opened)

    def reopen(self, opened):
        count = len(self.seatings)
        self.opened = opened
        self.now = 0.0
        self.peers = {seat: self._start(seat) for seat in range(count)}
        self.records = {seat: [self.opened] for seat in range(count)}
        self.kept = {seat: {} for seat in range(count)}
        self.events = {seat: list(peer.table.referee.events) for seat, peer in self.peers.items()}
        self.sent = []
        """Every (sender, receiver, bytes) so far."""
        self.wire = deque()
        self.passes = lambda sender, receiver, data: True
        self.offers = {}
        self.idle = set()
        """Seats whose players make no moves."""

    def _start(self, seat):
        history = History(open_table(self.opened, self.rng.randbytes))
        return Peer(self.seatings[seat], history, self.rng.randbytes, self.now)

    def kill(self, seat):
        del self.peers[seat]
        self.offers.pop(seat, None)

    def restart(self, seat):
        history, evidence = replay(self.records[seat], self.rng.randbytes)
        self.offers.pop(seat, None)
        self.peers[seat] = Peer(
            self.seatings[seat], history, self.rng.randbytes, self.now, self.kept[seat], evidence
        )

    def split(self, *groups):
        self.passes = lambda sender, receiver, data: any({sender, receiver} <= set(group) for group in groups)

    def heal(self):
        self.passes = lambda sender, receiver, data: True

    def run(self, until, seconds=600, play=True):
        """Deliver, move and let time pass, until the condition holds. It is tried after every output."""
        end = self.now + seconds
        while self.now < end:
            busy = False
            while self.wire:
                sender, receiver, data = self.wire.popleft()
                if receiver in self.peers and self.passes(sender, receiver, data):
                    self.peers[receiver].ledger.receive(sender, data, self.now)
            for seat in list(self.peers):
                if until():
                    return True
                busy |= self._advance(seat) or (play and self._move(seat))
            if not busy:
                self.now += 0.25
        return bool(until())

    def wait(self, seconds, play=True):
        self.run(lambda: False, seconds, play)

    def finish(self, seats=None):
        peers = [self.peers[seat] for seat in seats or self.peers]
        assert self.run(lambda: all(peer.ledger.ending == "finished" for peer in peers))
        assert len({peer.table.tip for peer in peers}) == 1

    def transcript(self, seat):
        file = io.BytesIO()
        file.write(transcript.PREAMBLE)
        file.writelines(map(transcript.frame, self.records[seat]))
        return file.getvalue()

    def _advance(self, seat):
        output = self.peers[seat].advance(self.now)
        self.kept[seat] |= output.keep
        self.records[seat] += output.records
        self.events[seat] += [event for link in output.final for event in link.chain.referee.events]
        sends = [(seat, receiver, data) for receiver, data in output.sends]
        self.sent += sends
        self.wire += sends
        return bool(output)

    def _move(self, seat):
        peer, offer = self.peers[seat], self.offers.get(seat)
        if seat in self.idle or peer.ledger.ending or (offer and not offer.done):
            return False
        if seat not in peer.table.referee.game.awaited:
            return False
        legal = peer.view().legal
        move = self.rng.choice([move for move in legal if move.move == "play"] or legal)
        self.offers[seat] = peer.offer(Move(move.move, move.card, move.color, True, move.target))
        return True
