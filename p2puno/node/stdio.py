"""A program in any language playing a seat, by lines of JSON on standard input."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import trio

from p2puno.engine.cards import COLORS
from p2puno.engine.moves import Kind, Move, Refusal
from p2puno.node.changes import Changes
from p2puno.node.reporting import Emit, Reporter
from p2puno.node.seat import Seat
from p2puno.text import refusal_text

MAX_LINE_BYTES = 64 * 1024
MAX_WAITING_LINES = 256

Line = tuple[Move, int | None] | Refusal


class _Fields(msgspec.Struct):
    move: Kind
    card: str | None = None
    color: str | None = None
    uno: bool | None = None
    target: int | None = None
    id: int | None = None


def parse_line(data: bytes) -> Line:
    if len(data) > MAX_LINE_BYTES:
        return "bad_line"
    try:
        fields = msgspec.json.decode(data, type=_Fields)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return "bad_line"
    color = next((color for color in COLORS if color == fields.color), None)
    if fields.move in ("play", "color") and color != fields.color:
        return "bad_color"
    if (fields.move == "play" and fields.card is None) or (
        fields.move in ("catch", "vote") and fields.target is None
    ):
        return "bad_line"
    return Move(fields.move, fields.card, color, bool(fields.uno), fields.target), fields.id


def read_lines(descriptor: int) -> Iterator[bytes]:
    """The lines that aren't blank. An overlong one is cut, but stays overlong.

    `sys.stdin` would hold a lock that makes Python abort when it exits while this thread still reads.
    """
    rest = b""
    with suppress(OSError):
        while chunk := os.read(descriptor, MAX_LINE_BYTES):
            *lines, rest = (rest + chunk).split(b"\n")
            rest = rest[: 2 * MAX_LINE_BYTES]
            yield from filter(bytes.strip, (line.removeprefix(b"\xef\xbb\xbf") for line in lines))
    if rest.strip():
        yield rest.removeprefix(b"\xef\xbb\xbf")


class StdioPlay:
    """Answers every line once, in order, for as long as the node runs."""

    def __init__(self, emit: Emit, descriptor: int = 0) -> None:
        self.left = trio.Event()
        """The program has left, or its input has ended."""
        self._emit = emit
        self._descriptor = descriptor
        self._send, self._lines = trio.open_memory_channel[Line](MAX_WAITING_LINES)
        self._unanswered = 0
        self._answers = Changes()
        self._leaving = trio.Event()
        self._at: tuple[Seat, Reporter] | None = None

    async def run(self) -> None:
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read, args=(token,), daemon=True).start()
        async for line in self._lines:
            await self._answer(line)
            self._unanswered -= 1
            self._answers.notify()
            if self._at:
                self._at[1].tell_turn()
        self._leave()

    async def play(self, seat: Seat, reporter: Reporter) -> None:
        """Direct the lines to this seat, until cancelled."""
        self._at = seat, reporter
        reporter.answering = lambda: self._unanswered > 0
        try:
            await self._leaving.wait()
            # A move can't become final on a table that is held up, and must not keep a goodbye waiting.
            await seat.changes.until(lambda: self.left.is_set() or seat.moment.holdup.waiting_for)
            seat.leave()
            await trio.sleep_forever()
        finally:
            self._at = None

    async def answered(self) -> None:
        await self._answers.until(lambda: not self._unanswered)

    def _read(self, token: trio.lowlevel.TrioToken) -> None:
        with suppress(trio.RunFinishedError, trio.Cancelled):
            for data in read_lines(self._descriptor):
                trio.from_thread.run(self._queue, parse_line(data), trio_token=token)
            trio.from_thread.run(self._queue, None, trio_token=token)

    async def _queue(self, line: Line | None) -> None:
        if line is None or (isinstance(line, tuple) and line[0].move == "leave"):
            self._leaving.set()
        if line is None:
            self._send.close()
        else:
            self._unanswered += 1
            await self._send.send(line)

    def _leave(self) -> None:
        self.left.set()
        if self._at:
            self._at[0].leave()

    async def _answer(self, line: Line) -> None:
        refusal: Refusal | None
        if isinstance(line, str):
            refusal = line
        elif line[0].move == "leave" and not self.left.is_set():
            refusal = None
            if self._at and not self._at[0].story.table.referee.over:
                await self._at[0].move(line[0])
            self._leave()
        else:
            refusal = await self._at[0].move(*line) if self._at else "not_now"
        if refusal:
            self._emit({"event": "refused", "code": refusal, "message": refusal_text(refusal)})
        elif isinstance(line, tuple):
            self._emit({"event": "accepted", "move": line[0]})
            if self._at:
                self._at[1].repeat_turn()
