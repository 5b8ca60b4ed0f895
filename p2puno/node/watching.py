"""Spectators: a seat streams its transcript and the chat, and the spectator checks all of it again."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import count, islice

import trio

from p2puno.errors import Problem
from p2puno.ledger import transcript
from p2puno.ledger.chain import Broken, Faults
from p2puno.ledger.records import Decoder, Malformed, Opened, Record, Sealed, Seat, accused, encode, table_id
from p2puno.ledger.signing import Identity
from p2puno.net.addresses import Address
from p2puno.net.codes import Access, Code
from p2puno.net.door import Door
from p2puno.net.link import Link, LinkClosed
from p2puno.net.refusals import NoMatch, Refused, Unreachable
from p2puno.net.watch import Watching, watch
from p2puno.node import seat as seats
from p2puno.node.changes import Changes
from p2puno.node.chat import Chat
from p2puno.node.site import Site
from p2puno.node.store import MatchStore, Ticket, match_id
from p2puno.node.story import Story
from p2puno.node.tasks import background
from p2puno.table.referee import open_table

RECORD, CHAT = b"\x00", b"\x01"
RECORDS_AT_ONCE = 16
RETRY_SECONDS = 1.0
OPENING_ATTEMPTS = 8

_decode_chat: Decoder[tuple[int, str]] = Decoder(tuple[Seat, str])


async def stream_match(seat: seats.Seat, chat: Chat, link: Link) -> None:
    """From the file, so that a slow spectator costs no memory and holds nobody up."""
    store = seat.store
    with suppress(OSError), store.transcript.open("rb") as file:
        transcript.read_preamble(file.read)

        def synced() -> Iterator[bytes]:
            frames = transcript.read_frames(file.read)
            while file.tell() < store.size:
                yield next(frames)

        async with background() as nursery:
            nursery.start_soon(_stream_chat, chat, link)
            with suppress(LinkClosed):
                while file.tell() < store.size or not seat.moment.ending:
                    await seat.changes.until(lambda: file.tell() < store.size or seat.moment.ending)
                    for data in list(islice(synced(), RECORDS_AT_ONCE)):
                        await link.send(RECORD + data)


async def _stream_chat(chat: Chat, link: Link) -> None:
    latest = chat.latest
    with suppress(LinkClosed):
        while True:
            await chat.changes.until(lambda: chat.latest > latest)  # noqa: B023
            lines, latest = [line for line in chat.lines if line.id > latest], chat.latest
            for line in lines:
                if line.seat is not None:
                    await link.send(CHAT + encode((line.seat, line.text)))


async def fetch_opening(door: Door, identity: Identity, access: Access, ticket: Ticket) -> Opened:
    addresses = [
        address for seat, known in enumerate(ticket.addresses) if seat != ticket.seat for address in known
    ]
    for attempt in count(1):
        try:
            watching = await watch(door, identity, access, addresses, ticket.table)
            with closing(watching.link), suppress(LinkClosed, Malformed):
                record = transcript.decode_record((await watching.link.receive())[1:])
                if isinstance(record, Opened) and table_id(record.opening) == ticket.table:
                    return record
            raise Unreachable("The connection to the table was lost. Check the network, then try again.")
        except Problem:
            if attempt == OPENING_ATTEMPTS:
                raise
        await trio.sleep(RETRY_SECONDS)
    raise AssertionError


class Spectator:
    store: MatchStore

    def __init__(self, site: Site, chat: Chat) -> None:
        self.changes = Changes()
        self.story: Story | None = None
        self.access: Access | None = None
        """Set once the code has been accepted."""
        self.linked = False
        self._site = site
        self._chat = chat
        self._identity = site.home.identity()
        self._accused: set[int] = set()

    async def run(self, code: Code, at: str | None) -> None:
        """Until the match has ended. When a player's machine goes, another one's takes over."""
        watching = await self._site.reach(code, at, lambda addresses: self._enter(code, addresses))
        try:
            while True:
                self.linked = True
                with closing(watching.link), suppress(LinkClosed, Malformed, Broken):
                    await self._follow(watching)
                    return
                self.linked = False
                self.changes.notify()
                watching = await self._return(watching)
        except Faults:
            raise Problem(
                "The players all signed a step that breaks the rules. Audit their transcript."
            ) from None
        finally:
            if self.story:
                self.store.close()
                self.store.save_summary(self.story.summary(None))

    async def _enter(self, secret: Code | Access, addresses: Sequence[Address]) -> Watching:
        while True:
            try:
                watching = await watch(self._site.door, self._identity, secret, addresses)
            except NoMatch as early:
                assert early.access is not None
                secret = self.access = early.access
                self.changes.notify()
                await trio.sleep(RETRY_SECONDS)
            else:
                self.access = watching.access
                return watching

    async def _return(self, last: Watching) -> Watching:
        while True:
            await trio.sleep(RETRY_SECONDS)
            sighted = [a for door in self._site.discover().doors_of(last.table) for a in door.addresses]
            with suppress(Unreachable, Refused):
                return await watch(
                    self._site.door, self._identity, last.access, (*last.addresses, *sighted), last.table
                )

    async def _follow(self, watching: Watching) -> None:
        while not (self.story and self.story.table.closed):
            frame = await watching.link.receive()
            if frame[:1] == RECORD:
                await self._take(transcript.decode_record(frame[1:]), watching.table)
                self.changes.notify()
            elif frame[:1] == CHAT and self.story:
                seat, text = _decode_chat(frame[1:])
                if seat in self.story.table.members:
                    self._chat.add(self.story.table.referee.opening.roster[seat].name, seat, text)

    async def _take(self, record: Record, table_hash: bytes) -> None:
        if self.story is None:
            if not isinstance(record, Opened) or table_id(record.opening) != table_hash:
                raise Broken("opening")
            story = Story()
            story.add(open_table(record, os.urandom))
            self.store = self._site.home.store(f"{match_id(table_hash)}-watched")
            await trio.to_thread.run_sync(self.store.begin, record)
            self.story = story
            return
        table = self.story.table
        if isinstance(record, Opened):  # each machine starts from the beginning
            return
        if isinstance(record, Sealed):
            if record.step.header.height <= table.header.height:
                return
            table = await trio.to_thread.run_sync(table.follow, record)
            await trio.to_thread.run_sync(self.store.commit, {}, [record])
            self.story.add(table)
        elif accused(record) not in self._accused:
            if await trio.to_thread.run_sync(table.fault_shown, record) is None:
                return
            self._accused.add(accused(record))
            await trio.to_thread.run_sync(self.store.commit, {}, [record])
