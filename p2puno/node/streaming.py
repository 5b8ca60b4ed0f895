"""What a seat sends to a spectator: its transcript, and the chat."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from p2puno.ledger import transcript
from p2puno.ledger.records import encode
from p2puno.net.link import Link, LinkClosed
from p2puno.node.chat import Chat
from p2puno.node.seat import Seat
from p2puno.node.tasks import background

RECORD, CHAT = b"\x00", b"\x01"
RECORDS_AT_ONCE = 16


async def stream_match(seat: Seat, chat: Chat, link: Link) -> None:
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
