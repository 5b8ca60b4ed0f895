"""A liar who owes nothing itself, and plays the honest members' rests off against each other."""

import pytest

from p2puno.ledger.messages import Proposal, Status
from p2puno.ledger.pacing import Pacing
from p2puno.ledger.records import Note, Ordinary, Seal, Sealed, encode, step_hash
from tests.ledger.scenes import GRACE_SECONDS, TICK_SECONDS, Circle, regroup


class Meddler:
    """The last seat. It uses only what it is sent, and seconds every wish to leave somebody out."""

    def __init__(self, seats, grace_seconds=GRACE_SECONDS):
        self.seat = seats - 1
        self.honest = range(self.seat)
        self.circle = Circle(seats, live=self.honest, grace_seconds=grace_seconds)
        self.top = self.circle.start
        self.seals_at_once = True
        self._chains = {self.top.tip: self.top}
        self._statuses = {}
        self._sealed = {}
        self._read = 0
        self._read_mail()

    @property
    def calm(self):
        return all(status.epoch == self.top.header.epoch for status in self._statuses.values())

    def call(self, *callees):
        """Send every seat a status, which asks these for a regroup."""
        wishes = tuple(sorted({seat for status in self._statuses.values() for seat in status.overdue}))
        for seat in self.honest:
            epoch = self._statuses[seat].epoch + 1 if seat in callees else self.top.header.epoch
            self._post(seat, self.circle.status(self.top, epoch=epoch, overdue=wishes))
        self._read_mail()

    def propose(self, *receivers):
        """To each in an epoch of its own, which is no double signature."""
        seats = self.seat + 1
        epoch = max(epoch for epoch, _ in [*self._sealed, self.top.rank]) + 1
        for index, seat in enumerate(receivers):
            step = regroup(self.top, epoch + (self.seat - epoch) % seats + index * seats)
            self._sealed[step.header.epoch, step.header.height] = step
            self._post(seat, self.circle.proposal(step))
        self._read_mail()

    def tick(self):
        self.circle.now += TICK_SECONDS
        self._read_mail()

    def _post(self, seat, message):
        self.circle[seat].receive(self.seat, encode(message), self.circle.now)

    def _read_mail(self):
        circle = self.circle
        circle.settle()
        while mail := circle.sent[self._read :]:
            self._read = len(circle.sent)
            for sender, receiver, message in mail:
                if receiver == self.seat and isinstance(message, Status):
                    self._statuses[sender] = message
                elif receiver == self.seat and isinstance(message, Proposal):
                    self._answer(message.step)
                elif receiver == self.seat:
                    self._hear(message)
            circle.settle()
        tips = (self._chains.get(status.tip, self.top) for status in self._statuses.values())
        self.top = max(self.top, *tips, key=lambda chain: chain.rank)

    def _hear(self, message):
        """It takes no part in ordinary steps."""

    def _answer(self, step):
        tip, header = step_hash(step), step.header
        if tip not in self._chains:
            self._chains[tip] = self._chains[header.parent].after(step)
            if self._sealed.setdefault((header.epoch, header.height), step) == step and self.seals_at_once:
                for seat in self.honest:
                    self._post(seat, self.circle.proposal(step, self.seat))

    def departures(self):
        return {departure for seat in self.honest for departure in self.circle.departures(seat)}


class Hoarder(Meddler):
    """Of three. It keeps each ordinary step to itself, and leads seat 1 into a regroup that drops it.

    Just before seat 0 follows, it shows seat 1 the step, which must not make seat 1 the quicker of the two.
    """

    def __init__(self, grace_seconds):
        self._noted, self._seals, self._hoard = set(), {}, None
        super().__init__(3, grace_seconds)
        self.circle.passes = self._overtake

    def _hear(self, message):
        circle, header = self.circle, getattr(message, "header", None)
        if isinstance(message, Note) and header not in self._noted:
            self._noted.add(header)
            for seat in self.honest:
                self._post(seat, circle.signers[self.seat].note(header, b""))
        elif isinstance(message, Seal):
            seals = self._seals.setdefault(header, {})
            if message.seat not in seals:
                seals[message.seat] = message.signature
                if len(seals) == 2:
                    step = Ordinary(header, ((1, b"hi"),))
                    self._hoard = Sealed(step, (seals[0], seals[1], circle.seal(self.seat, step).signature))
                    self.top = self._chains[header.parent]
                    self._chains[step_hash(step)] = self.top.after(step)
                    self.propose(1)

    def _overtake(self, sender, receiver, message):
        following = self._hoard and (sender, receiver) == (0, 1) and isinstance(message, Proposal)
        if following and self.circle[1].status().epoch > self._hoard.step.header.epoch:
            self._post(1, self._hoard)
            self._hoard = None
        return True


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("callees", [(0,), (1,), (0, 1)])
@pytest.mark.parametrize("every_seconds", [4, 20])
def test_a_liar_who_keeps_asking_for_regroups_makes_nobody_seem_late(seats, callees, every_seconds):
    liar, due = Meddler(seats), 0
    circle = liar.circle
    while circle.now < 12 * GRACE_SECONDS:
        calm = liar.calm
        liar.call(*(callees if calm and circle.now < due else ()))
        if calm and circle.now >= due:
            liar.propose(*reversed(liar.honest))
            due = circle.now + every_seconds
        liar.tick()
        assert not any(circle[seat].holdup.waiting_for for seat in liar.honest)
    assert liar.top.header.height > 10


@pytest.mark.parametrize("seats", [3, 5])
def test_and_is_put_out_itself_if_it_holds_those_regroups_up(seats):
    liar = Meddler(seats)
    for tick in range(round(9 * GRACE_SECONDS / TICK_SECONDS)):
        liar.seals_at_once = tick * TICK_SECONDS < 5 * GRACE_SECONDS
        liar.call(0)
        liar.tick()
    assert liar.departures() == {(liar.seat, "silent")}


def test_a_step_that_a_liar_shows_and_then_drops_makes_nobody_seem_late():
    grace_seconds = 60  # several of the longest rests
    liar = Hoarder(grace_seconds)
    circle = liar.circle
    while circle.now < 5 * grace_seconds and not liar.departures():
        circle.words[1] = b"hi"  # A move whose step is dropped is offered again.
        liar.call()
        liar.tick()
    assert liar.departures() == {(liar.seat, "silent")}


def test_a_dropped_step_leaves_no_trace_in_the_rests():
    """Also when regroups were built on it, and whether or not it is shown twice."""
    final, dropped = b"final", b"dropped"
    shown, unshown = Pacing(final), Pacing(final)
    rests = []
    for played in (final, final, dropped, dropped, final, dropped, final):
        for pacing, base in ((shown, played), (unshown, final)):
            pacing.heed(2, 0, far=False)
            pacing.count_from(base, {final, dropped})
            pacing.regrouped()
        rests.append((shown.rests_until(2), unshown.rests_until(2)))
    assert rests == [(1, 1), (2, 2), (1, 4), (1, 8), (16, 16), (4, 16), (16, 16)]
