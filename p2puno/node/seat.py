"""Runs one seat of one match: its peer, over the mesh, the disk and the clock."""

import math
import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from functools import partial

import trio
from msgspec import Struct, structs

from p2puno.engine.cards import Card, Slot
from p2puno.engine.events import Event
from p2puno.engine.moves import Move, Refusal
from p2puno.engine.views import View
from p2puno.ledger.history import History
from p2puno.ledger.ledger import Ending, Holdup, Output
from p2puno.ledger.patience import HEARTBEAT_SECONDS
from p2puno.ledger.records import Evidence, Malformed, Opened, Record, encode
from p2puno.ledger.signing import Identity
from p2puno.net.addresses import Address
from p2puno.net.codes import Access, parse_code
from p2puno.net.door import Door
from p2puno.net.mesh import Mesh
from p2puno.node import files
from p2puno.node.changes import Changes
from p2puno.node.store import MatchStore, Ticket
from p2puno.node.story import Story
from p2puno.node.tasks import background
from p2puno.table.memo import Memo
from p2puno.table.peer import Offer, Peer, Seating, replay
from p2puno.table.referee import Referee, Table, open_table

LEDGER, CHAT = b"\x00", b"\x01"
MAX_QUEUED_BYTES = 2 * 1024 * 1024
"""From one seat, while this peer is busy. More is dropped, and the ledger asks for it again."""
MESSAGE_COST_BYTES = 1024
MAX_UNSENT_MESSAGES = 4
"""Held for a seat that has no link yet, which saves a round of resending at the start of a match."""
LINGER_SECONDS = {"finished": 15.0, "left": 5.0, "put_out": 0.0}
"""The longest that a peer stays for those who lack its closing seal or its goodbye."""
LEAVING_SECONDS = 5.0
"""The longest that it waits for a goodbye to be safe. After that it just goes."""
IDLE_SECONDS = 20.0
"""A player who has been awaited for this long can be voted out from a person's table."""


class Patient(Struct, frozen=True):
    """How a machine's seats wait for the others."""

    grace_seconds: float
    asks: bool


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


class Seat:
    """`await sit(...)`, then `await run()`. Only `run` touches the peer; the rest queue work for it."""

    moment: Moment
    mesh: Mesh
    _peer: Peer

    def __init__(self, identity: Identity, store: MatchStore, ticket: Ticket, patient: Patient) -> None:
        self.number = ticket.seat
        self.store = store
        self.access = Access(parse_code(ticket.code), ticket.key)
        self.story = Story()
        self.changes = Changes()
        self.on_events: list[Callable[[tuple[Event, ...]], None]] = []
        """Given every public event from the start of the match, also after a resume."""
        self.on_hand: list[Callable[[View], None]] = []
        self.on_chat: Callable[[int, str], None] = lambda seat, text: None
        self.turn_deadline = math.inf
        self._identity = identity
        self._ticket = ticket
        self._patient = patient
        self._jobs: deque[Callable[[], object]] = deque()
        self._queued_bytes: Counter[int] = Counter()
        self._unsent: defaultdict[int, deque[bytes]] = defaultdict(lambda: deque(maxlen=MAX_UNSENT_MESSAGES))
        self._wake = trio.Event()
        self._one_move = trio.Lock()
        self._offer: Offer | None = None
        self._status_while_busy: bytes | None = None
        self._addresses = ticket.addresses
        self._turn: tuple[int, object] = (-1, None)
        self._turn_id = -1
        self._published: object = None
        self._awaited_since: tuple[object, float] = (None, 0)
        self._stop_at = math.inf

    async def sit(self, door: Door, opened: Opened | None, memo: Memo | None) -> None:
        """Begin with this opening step or, without one, go on from the stored transcript."""
        secret = int.from_bytes(self._ticket.secret, "little")
        seating = Seating(self._identity, self.number, secret, *structs.astuple(self._patient))
        if opened:
            history = History(open_table(opened, os.urandom, memo))
            await trio.to_thread.run_sync(self.store.begin, opened)
            self._tell(history.tip)
            self._peer = Peer(seating, history, os.urandom, trio.current_time())
        else:
            history, evidence = await trio.to_thread.run_sync(self.store.reopen, partial(self._replay, memo))
            try:
                self._peer = Peer(
                    seating, history, os.urandom, trio.current_time(), self.store.kept(), evidence
                )
            except Malformed:
                raise files.damaged(self.store.secrets) from None
        self.mesh = Mesh(
            door,
            self.access,
            self._identity,
            history.tip.referee.opening,
            self._addresses,
            on_datagram=self._receive,
            on_link=self._linked,
            on_addresses=self._moved,
        )
        self.moment = Moment(self._peer.view(), {})
        self._show_hand(history.tip.referee)
        self._publish()

    def _replay(
        self, memo: Memo | None, records: Iterator[Record]
    ) -> tuple[History[Referee], list[Evidence]]:
        def seen(table: Table) -> None:
            trio.from_thread.run_sync(self._tell, table)
            trio.from_thread.check_cancelled()

        return replay(records, os.urandom, seen, memo)

    async def run(self) -> None:
        """Until the match has ended for this seat, and the others no longer need it."""
        try:
            async with background() as nursery:
                await nursery.start(self.mesh.run)
                nursery.start_soon(self._beat_while_busy)
                await self._save_summary()
                await self._work()
        finally:
            self.store.close()
            if self.moment.ending:
                self.store.forget_secrets()

    async def move(self, move: Move, turn_id: int | None = None) -> Refusal | None:
        """Returns when the move is final, or with why it changed nothing."""
        if move.move == "leave":
            refusal: Refusal | None = "not_now" if self.moment.ending else None
            self.leave()
            await self.changes.until(lambda: self.moment.ending)
            return refusal
        offers: list[Offer] = []
        if move.move == "vote":
            self._ask(lambda: offers.append(self._vote(move)))
            await self.changes.until(lambda: offers or self.moment.ending)
        else:
            async with self._one_move:
                self._ask(lambda: offers.append(self._offer_move(move, turn_id)))
                await self.changes.until(lambda: (offers and not self.moment.moving) or self.moment.ending)
        return offers[0].refusal if offers and offers[0].done else "not_now"

    def leave(self) -> None:
        self._ask(self._leave)

    def go_on_without(self, seats: tuple[int, ...]) -> None:
        self._ask(partial(self._peer.ledger.patience.give_up, seats))

    def say(self, text: str) -> None:
        for seat in range(len(self.story.table.roster.identities)):
            self.mesh.send(seat, CHAT + text.encode())

    def _ask(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)
        self._wake.set()

    def _receive(self, sender: int, data: bytes) -> None:
        if data[:1] == CHAT:
            self.on_chat(sender, data[1:1024].decode(errors="replace"))
        elif data[:1] == LEDGER and self._queued_bytes[sender] < MAX_QUEUED_BYTES:
            self._queued_bytes[sender] += len(data) + MESSAGE_COST_BYTES
            self._ask(partial(self._peer.ledger.receive, sender, data[1:], trio.current_time()))

    def _linked(self, seat: int) -> None:
        for data in self._unsent.pop(seat, ()):
            self.mesh.send(seat, data)
        self._ask(partial(self._peer.ledger.greet, seat))

    def _moved(self, addresses: tuple[tuple[Address, ...], ...]) -> None:
        self._addresses = addresses

    def _offer_move(self, move: Move, turn_id: int | None) -> Offer:
        self.moment = structs.replace(self.moment, moving=True)
        self._published = None
        if turn_id is not None and (turn_id, self._peer.table.referee.game.turns) != (
            self._turn_id,
            self._turn[0],
        ):
            self._offer = Offer(move)
            self._offer.settle("stale")
        else:
            self._offer = self._peer.offer(move)
        return self._offer

    def _vote(self, move: Move) -> Offer:
        self._published = None
        offer = Offer(move)
        offer.settle(self._peer.vote(move.target))
        return offer

    def _leave(self) -> None:
        # With the match decided, the closing step is all that is left, and it beats a goodbye.
        if not self._peer.table.referee.over:
            self._peer.ledger.leave()
        self._stop_at = min(self._stop_at, trio.current_time() + LEAVING_SECONDS)

    async def _work(self) -> None:
        ledger = self._peer.ledger
        while True:
            self._wake = trio.Event()
            self._queued_bytes.clear()
            while self._jobs:
                self._jobs.popleft()()
            output = await self._advance()
            await self._carry_out(output)
            ended = self.moment.ending
            self._publish()
            if ledger.ending and not ended:
                self._stop_at = trio.current_time() + LINGER_SECONDS[ledger.ending]
                await self._save_summary()
            if output:
                await trio.lowlevel.checkpoint()
            elif ledger.acknowledged or trio.current_time() >= self._stop_at:
                return
            else:
                with trio.move_on_at(min(ledger.deadline, self._stop_at)):
                    await self._wake.wait()

    async def _advance(self) -> Output[Referee]:
        if not self._peer.slow:
            return self._peer.advance(trio.current_time())
        self._status_while_busy = LEDGER + encode(self._peer.ledger.status())
        try:
            return await trio.to_thread.run_sync(self._peer.advance, trio.current_time())
        finally:
            self._status_while_busy = None

    async def _beat_while_busy(self) -> None:
        while True:
            await trio.sleep(HEARTBEAT_SECONDS)
            if self._status_while_busy:
                for seat in self.story.table.members:
                    self.mesh.send(seat, self._status_while_busy)

    async def _carry_out(self, output: Output[Referee]) -> None:
        if output.keep or output.records:
            await trio.to_thread.run_sync(self.store.commit, output.keep, output.records)
        for seat, data in output.sends:
            if self.mesh.reachable(seat):
                self.mesh.send(seat, LEDGER + data)
            else:
                self._unsent[seat].append(LEDGER + data)
        result = self.story.round_result
        for link in output.final:
            self._tell(link.chain)
            self._show_hand(link.chain.referee)
        if self.story.round_result not in (None, result):
            await self._save_summary()
        if self._addresses != self._ticket.addresses:
            self._ticket = structs.replace(self._ticket, addresses=self._addresses)
            await trio.to_thread.run_sync(self.store.save_ticket, self._ticket)

    async def _save_summary(self) -> None:
        await trio.to_thread.run_sync(self.store.save_summary, self.story.summary(self.number))

    def _tell(self, table: Table) -> None:
        self.story.add(table)
        if table.referee.events:
            for listener in self.on_events:
                listener(table.referee.events)

    def _show_hand(self, referee: Referee) -> None:
        view = self._peer.view(referee)
        self.moment = structs.replace(self.moment, view=view, hand=self._peer.player.hand(referee))
        for listener in self.on_hand:
            listener(view)

    def _publish(self) -> None:
        ledger, table, now = self._peer.ledger, self._peer.table, trio.current_time()
        patience, game, view = ledger.patience, table.referee.game, self.moment.view
        awaited = self.number in game.awaited and not ledger.ending
        if awaited and self._turn != (turn := (game.turns, (view.hand, view.legal))):
            self._turn, self._turn_id = turn, table.header.height
        if self._awaited_since[0] != (game.turns, game.phase):
            self._awaited_since = (game.turns, game.phase), now
        idle_seconds = now - self._awaited_since[1]
        others = [seat for seat in table.members if seat != self.number]
        votes = {}
        if patience.votes or any(status.votes for status in patience.statuses.values()):
            votes = {s: tuple(sorted(v)) for s in table.members if (v := patience.voters(s, table.members))}
            if not game.people[self.number] and idle_seconds >= self._patient.grace_seconds:
                # A program has no opinion: it seconds a vote once it has itself waited the grace time.
                patience.votes.update(seat for seat in others if seat in votes and seat in game.awaited)
        ending = ledger.ending or ("left" if now >= self._stop_at else None)
        self.moment = Moment(
            view=view,
            hand=self.moment.hand,
            turn_id=self._turn_id if awaited else None,
            moving=bool(self._offer and not self._offer.done),
            notes_in=ledger.notes_in if table.referee.duty else 0,
            holdup=ledger.holdup,
            absent_seconds={}
            if ending
            else {s: int(patience.silent_seconds(s)) for s in patience.absent(others)},
            votes=votes,
            idle=tuple(s for s in others if s in game.awaited) if idle_seconds >= IDLE_SECONDS else (),
            ending=ending,
        )
        if self._published != (self.moment, table.tip):
            self._published = self.moment, table.tip
            self.changes.notify()
