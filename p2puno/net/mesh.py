"""Datagrams between the seats of one table, over whatever links can be had."""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import trio

from p2puno.errors import Problem
from p2puno.ledger.records import Count, Decoder, Malformed, Opening, Packed, encode
from p2puno.ledger.signing import Identity, Roster
from p2puno.net import limits
from p2puno.net.addresses import Address, Port, as_seen_from_here, is_loopback
from p2puno.net.allowance import Allowance
from p2puno.net.codes import Access
from p2puno.net.dialling import Want
from p2puno.net.door import Door, Service
from p2puno.net.link import Link, LinkClosed
from p2puno.net.relay import Presence, Relay, read_envelope, read_presence

DATAGRAM, ENVELOPE, PRESENCE = b"\x00", b"\x01", b"\x02"


class Greeting(Packed, frozen=True):
    generation: Count
    port: Port


_read_greeting = Decoder[Greeting](Greeting)


@dataclass
class _Neighbour:
    link: Link
    dialler: int
    generation: int


class Mesh:
    """One seat's way to the others, those who have left included. Start it with `nursery.start(mesh.run)`.

    A datagram truly comes from the seat named and arrives once at most, also across restarts. It may be
    lost, and relayed ones may be reordered. It is opaque: put a byte in front to tell the ledger from chat.

    The callbacks run in the mesh's tasks, and what they raise ends `run`. `on_datagram(seat, data)` is called
    for each link in turn, at a bounded rate; the next frame is not read until it returns. `on_link(seat)`
    says that the seat has become reachable, or has a new link or has restarted, so it is time to resend.
    `on_addresses(addresses)` gives every seat's addresses whenever they change, to be stored for a resume.
    """

    def __init__(
        self,
        door: Door,
        access: Access,
        identity: Identity,
        opening: Opening,
        addresses: Sequence[Sequence[Address]],
        *,
        on_datagram: Callable[[int, bytes], None],
        on_link: Callable[[int], None] = lambda seat: None,
        on_addresses: Callable[[tuple[tuple[Address, ...], ...]], None] = lambda addresses: None,
    ) -> None:
        roster = Roster(opening)
        self.table = roster.table
        self.seat = roster.identities.index(identity.public)
        self.addresses = tuple(tuple(each[: limits.MAX_ADDRESSES]) for each in addresses)
        self._door = door
        self._access = access
        self._identity = identity
        self._identities = roster.identities
        self._on_datagram = on_datagram
        self._on_link = on_link
        self._on_addresses = on_addresses
        self._others = [seat for seat in range(len(roster.identities)) if seat != self.seat]
        self._relay = Relay(roster, identity, self.seat, time.time_ns() // 1000)
        self._neighbours: dict[int, _Neighbour] = {}
        self._greeting: dict[int, Link] = {}
        self._hints: dict[int, tuple[Address, ...]] = dict.fromkeys(self._others, ())
        self._wake = {seat: trio.Event() for seat in self._others}
        self._relayed: dict[int, int] = {}
        """The generation of each seat that is reached only through others."""
        self._news: set[int] = set()
        self._has_news = trio.Event()
        self._reading = {s: Allowance(limits.QUEUE_BYTES, limits.LINK_BYTES_PER_SECOND) for s in self._others}
        self._forwarding = {
            s: Allowance(limits.QUEUE_BYTES, limits.RELAY_BYTES_PER_SECOND) for s in self._others
        }

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Until cancelled. What was sent before that still leaves, if the door goes on running."""
        service = Service(
            self._access,
            self._identity,
            "seat",
            self.table,
            lambda identity: (
                None if identity in self._identities and identity != self._identity.public else "no-seat"
            ),
            self._take,
        )
        self._relay.announce((), self._door.addresses())
        async with trio.open_nursery() as self._nursery:
            with self._door.offering(service):
                for seat in self._others:
                    self._nursery.start_soon(self._keep_dialling, seat)
                task_status.started()
                await self._gossip()

    def send(self, seat: int, data: bytes) -> None:
        """Never blocks. Dropped if the seat is out of reach, or `limits.QUEUE_BYTES` are waiting for it."""
        if len(data) > limits.MAX_DATAGRAM_BYTES:
            raise ValueError("datagram too long")
        if neighbour := self._neighbours.get(seat):
            neighbour.link.post(DATAGRAM + data)
        elif seat != self.seat and (hops := self._relay.hops(seat, self._neighbours)):
            self._forward(ENVELOPE + encode(self._relay.wrap(seat, data)), self.seat, hops)

    def linked(self, seat: int) -> bool:
        return seat in self._neighbours

    def reachable(self, seat: int) -> bool:
        """Linked, or said by others to be. A liar can make a seat seem reachable, but not unreachable."""
        return seat in self._neighbours or seat in self._relayed

    def add_address(self, seat: int, address: Address) -> None:
        """An unproven hint, as from discovery. It never displaces an address that the seat itself gave."""
        if seat in self._hints and address not in self._hints[seat]:
            self._hints[seat] = (address, *self._hints[seat])[: limits.MAX_ADDRESSES]
            self._wake[seat].set()

    async def _keep_dialling(self, seat: int) -> None:
        want = Want("seat", self.table, self._identities[seat])
        pause = limits.REDIAL_FIRST_SECONDS
        while True:
            while seat in self._neighbours:
                await self._nap(seat, float("inf"))
                pause = limits.REDIAL_FIRST_SECONDS
            if seat < self.seat:
                await trio.sleep(limits.YIELD_SECONDS)
                if seat in self._neighbours:
                    continue
            self._wake[seat] = trio.Event()
            link = None
            with suppress(Problem):
                addresses = (*self.addresses[seat], *self._hints[seat])
                link, _ = await self._door.dial(addresses, self._access, self._identity, want)
            if link:
                began = trio.current_time()
                await self._serve(link, seat, dialler=self.seat)
                if trio.current_time() - began > limits.REDIAL_LAST_SECONDS:
                    pause = limits.REDIAL_FIRST_SECONDS
            await trio.sleep(limits.REDIAL_FIRST_SECONDS / 2)
            await self._nap(seat, pause * random.uniform(0.5, 1))
            pause = min(2 * pause, limits.REDIAL_LAST_SECONDS)

    async def _nap(self, seat: int, seconds: float) -> None:
        with trio.move_on_after(seconds):
            await self._wake[seat].wait()
        self._wake[seat] = trio.Event()

    def _take(self, link: Link) -> None:
        seat = self._identities.index(link.identity)
        # One unfinished greeting for each seat, or a member could hold any number of links open.
        if earlier := self._greeting.get(seat):
            earlier.close()
        self._greeting[seat] = link
        self._nursery.start_soon(self._serve, link, seat, seat)

    async def _serve(self, link: Link, seat: int, dialler: int) -> None:
        try:
            greeting = await self._greet(link, seat)
            if greeting and self._adopt(link, seat, dialler, greeting):
                await self._read(link, seat)
        finally:
            link.close()
            if seat in self._neighbours and self._neighbours[seat].link is link:
                del self._neighbours[seat]
                self._spread(self.seat)
                if dialler == seat:
                    self._wake[seat].set()

    async def _greet(self, link: Link, seat: int) -> Greeting | None:
        link.post(encode(Greeting(self._relay.generation, self._door.port)))
        try:
            with trio.fail_after(limits.HANDSHAKE_SECONDS):
                return _read_greeting(await link.receive())
        except (LinkClosed, Malformed, trio.TooSlowError):
            return None
        finally:
            if self._greeting.get(seat) is link:
                del self._greeting[seat]

    def _adopt(self, link: Link, seat: int, dialler: int, greeting: Greeting) -> bool:
        if old := self._neighbours.get(seat):
            # Of two crossing dials, both ends keep the lower seat's. Otherwise the old link must be dead.
            if old.generation == greeting.generation and old.dialler < dialler:
                return False
            old.link.close()
        link.limit = limits.MAX_FRAME_BYTES
        self._neighbours[seat] = _Neighbour(link, dialler, greeting.generation)
        for presence in self._relay.presences.values():
            link.post(PRESENCE + encode(presence), presence.seat)
        self._spread(self.seat)
        self._remember(seat, first=[Address(link.host, greeting.port)])
        self._on_link(seat)
        return True

    async def _read(self, link: Link, seat: int) -> None:
        rate = self._reading[seat]
        while True:
            try:
                frame = await link.receive()
                if frame[:1] == DATAGRAM:
                    datagram: tuple[int, bytes] | None = seat, frame[1:]
                else:
                    datagram = self._pass_on(frame, link, seat)
            except (LinkClosed, Malformed):
                return
            if datagram:
                self._on_datagram(*datagram)
            await rate.pace(len(frame) + limits.FRAME_COST_BYTES)

    def _pass_on(self, frame: bytes, link: Link, seat: int) -> tuple[int, bytes] | None:
        """Handle a frame of the relay. Returns the sender and data of an envelope that ends here."""
        if frame[:1] == PRESENCE:
            self._hear(read_presence(frame[1:]), link)
            return None
        if frame[:1] != ENVELOPE:
            raise Malformed("unknown kind of frame")
        envelope = read_envelope(frame[1:])
        sender, receiver = envelope.sender, envelope.receiver
        if self._relay.admit(envelope):
            if receiver == self.seat:
                return sender, envelope.data
            if self._forwarding[sender].take(len(frame) + limits.FRAME_COST_BYTES):
                self._forward(frame, sender, self._relay.hops(receiver, self._neighbours, (sender, seat)))
        return None

    def _forward(self, frame: bytes, sender: int, hops: list[int]) -> None:
        for hop in hops:
            self._neighbours[hop].link.post(frame, sender)

    def _hear(self, presence: Presence, link: Link) -> None:
        if self._relay.learn(presence):
            self._spread(presence.seat)
            if presence.seat != self.seat:
                here = [a for a in presence.addresses if is_loopback(link.host) or not is_loopback(a.host)]
                self._remember(presence.seat, then=as_seen_from_here(here, link.host))
        elif presence.age < (held := self._relay.presences[presence.seat]).age:
            link.post(PRESENCE + encode(held), held.seat)

    def _remember(self, seat: int, first: Sequence[Address] = (), then: Sequence[Address] = ()) -> None:
        """Dial `first` first. The address that was in front stays ahead of `then`: it is known to work."""
        old = self.addresses[seat]
        new = tuple(dict.fromkeys((*first, *old[:1], *then, *old)))[: limits.MAX_ADDRESSES]
        if new != old:
            self.addresses = (*self.addresses[:seat], new, *self.addresses[seat + 1 :])
            self._wake[seat].set()

    def _spread(self, seat: int) -> None:
        self._news.add(seat)
        self._has_news.set()

    async def _gossip(self) -> None:
        told = self.addresses
        while True:
            await self._has_news.wait()
            await trio.sleep(limits.GOSSIP_SECONDS)
            news, self._news, self._has_news = self._news, set(), trio.Event()
            if self.seat in news:
                self._relay.announce(self._neighbours, self._door.addresses())
            for presence in map(self._relay.presences.__getitem__, news):
                frame = PRESENCE + encode(presence)
                for seat, neighbour in self._neighbours.items():
                    # Its own neighbours hear it first-hand.
                    if presence.seat == self.seat or seat not in presence.linked:
                        neighbour.link.post(frame, presence.seat)
            self._review_routes()
            if self.addresses != told:
                told = self.addresses
                self._on_addresses(told)

    def _review_routes(self) -> None:
        before = self._relayed
        self._relayed = {
            seat: self._relay.presences[seat].generation
            for seat in self._others
            if seat not in self._neighbours and self._relay.hops(seat, self._neighbours)
        }
        for seat, generation in self._relayed.items():
            if before.get(seat) != generation:
                self._on_link(seat)
