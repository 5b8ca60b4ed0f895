"""A program in any language playing a seat, by lines of JSON on standard input."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import trio
from msgspec import Struct

from p2puno.engine.cards import COLORS
from p2puno.engine.moves import Kind, Move, Refusal
from p2puno.node.changes import Changes
from p2puno.node.reporting import Emit, Reporter
from p2puno.node.seat import Seat
from p2puno.text import clean, refusal_text

MAX_LINE_BYTES = 64 * 1024
MAX_WAITING_LINES = 256
_BOM = b"\xef\xbb\xbf"


class Order(Struct, frozen=True):
    move: Move
    id: int | None


class BadLine(Struct, frozen=True):
    code: Refusal
    detail: str
    """For the programmer, so always in English."""


class _Fields(Struct):
    move: Kind
    card: str | None = None
    color: str | None = None
    uno: bool | None = None
    target: int | None = None
    id: int | None = None


def parse_line(data: bytes) -> Order | BadLine:
    if len(data) > MAX_LINE_BYTES:
        return BadLine("bad_line", f"The line is longer than {MAX_LINE_BYTES} bytes")
    try:
        fields = msgspec.json.decode(data, type=_Fields)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        return BadLine("bad_line", clean(str(error), 200))
    color = next((color for color in COLORS if color == fields.color), None)
    if fields.move in ("play", "color") and color != fields.color:
        return BadLine("bad_color", f"`color` is one of: {', '.join(COLORS)}")
    if fields.move == "play" and fields.card is None:
        return BadLine("bad_line", "A play needs a `card`")
    if fields.move in ("catch", "vote") and fields.target is None:
        return BadLine("bad_line", f"A {fields.move} needs a `target`")
    return Order(Move(fields.move, fields.card, color, bool(fields.uno), fields.target), fields.id)


def read_lines(descriptor: int) -> Iterator[list[bytes]]:
    """The lines that aren't blank, in the batches in which they came. An overlong one stays overlong.

    `sys.stdin` would hold a lock that makes Python abort when it exits while this thread still reads.
    """
    rest = b""
    while chunk := _read_some(descriptor):
        *lines, rest = (rest + chunk).split(b"\n")
        rest = rest[: 2 * MAX_LINE_BYTES]
        yield _not_blank(lines)
    yield _not_blank([rest])


def _read_some(descriptor: int) -> bytes:
    while True:
        try:
            return os.read(descriptor, MAX_LINE_BYTES)
        except BlockingIOError:  # The parent left it non-blocking. That is not the end of input.
            time.sleep(0.005)
        except OSError:
            return b""


def _not_blank(lines: list[bytes]) -> list[bytes]:
    return [text for line in lines if (text := line.removeprefix(_BOM)).strip()]


class StdioPlay:
    """Answers every line once, in order, for as long as the node runs."""

    def __init__(self, emit: Emit, descriptor: int = 0) -> None:
        self.left = trio.Event()
        """The program has left, or its input has ended."""
        self._emit = emit
        self._descriptor = descriptor
        self._send, self._lines = trio.open_memory_channel[Order | BadLine](MAX_WAITING_LINES)
        self._unanswered = 0
        self._leaving = False
        self._sitting_down = False
        self._changes = Changes()
        self._at: tuple[Seat, Reporter] | None = None
        self._making = trio.CancelScope()

    async def run(self) -> None:
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read, args=(token,), daemon=True).start()
        async for line in self._lines:
            await self._changes.until(lambda: not self._sitting_down)
            await self._answer(line)
            self._unanswered -= 1
            self._changes.notify()
            if self._at:
                self._at[1].ask()
        self._leave()

    def hold(self, reporter: Reporter) -> None:
        """Keep lines for `play`: a resumed seat shows its turn a moment before it can take a move."""
        self._sitting_down = True
        reporter.answering = lambda: self._unanswered > 0

    def release(self) -> None:
        self._sitting_down = False
        self._changes.notify()

    async def play(self, seat: Seat, reporter: Reporter) -> None:
        """Direct the lines to this seat, until cancelled."""
        self._at = seat, reporter
        self.release()
        try:
            await self._changes.until(lambda: self._leaving)
            # A move can't become final on a table that is held up, and must not keep a goodbye waiting.
            await seat.changes.until(lambda: self.left.is_set() or seat.moment.holdup.waiting_for)
            seat.leave()
            await trio.sleep_forever()
        finally:
            self._at = None
            self._making.cancel()

    async def answered(self) -> None:
        await self._changes.until(lambda: not self._unanswered)

    def _read(self, token: trio.lowlevel.TrioToken) -> None:
        with suppress(trio.RunFinishedError, trio.Cancelled):
            for lines in read_lines(self._descriptor):
                trio.from_thread.run(self._queue, list(map(parse_line, lines)), trio_token=token)
            trio.from_thread.run_sync(self._end_of_input, trio_token=token)

    async def _queue(self, lines: list[Order | BadLine]) -> None:
        # All are counted first, so that the node can't stop between two lines that came together.
        self._unanswered += len(lines)
        self._leaving |= Order(Move("leave"), None) in lines
        self._changes.notify()
        for line in lines:
            await self._send.send(line)

    def _end_of_input(self) -> None:
        self._leaving = True
        self._changes.notify()
        self._send.close()

    def _stale(self, order: Order) -> bool:
        return order.id is not None and order.id != (self._at[0].moment.turn_id if self._at else None)

    def _leave(self) -> None:
        self.left.set()
        if self._at:
            self._at[0].leave()

    async def _answer(self, line: Order | BadLine) -> None:
        if isinstance(line, BadLine):
            self._refuse(line.code, detail=line.detail)
            return
        refusal: Refusal | None = "not_now"  # if the match is given up meanwhile
        with trio.CancelScope() as self._making:
            refusal = await self._make(line)
        if refusal:
            self._refuse(refusal)
        else:
            self._emit({"event": "accepted", "move": line.move})
            if self._at:
                self._at[1].repeat_turn()

    async def _make(self, order: Order) -> Refusal | None:
        move, seat = order.move, self._at[0] if self._at else None
        # These two are no moves of the game, so the seat doesn't check their `id`.
        if move.move in ("vote", "leave") and self._stale(order):
            return "stale"
        if move.move != "leave" or self.left.is_set():
            return await seat.move(move, order.id) if seat else "not_now"
        if seat and not seat.story.table.referee.over:
            await seat.move(move)
        self._leave()
        return None

    def _refuse(self, code: Refusal, **more: str) -> None:
        self._emit({"event": "refused", "code": code, "message": refusal_text(code), **more})
