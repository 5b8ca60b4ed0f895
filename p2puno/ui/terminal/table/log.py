"""What has happened and what was said, in the order in which it arrived."""

from collections import deque
from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from p2puno.engine import events
from p2puno.engine.events import Event
from p2puno.node.screens import ChatLine, TableScreen
from p2puno.text import event_text
from p2puno.ui.terminal.canvas import Canvas
from p2puno.ui.terminal.cards import chip
from p2puno.ui.terminal.chat import chat_text
from p2puno.ui.terminal.palette import ACCENT, PLAIN, WARNING

_MOST_LINES = 500
_GUTTER = 4
_STYLES: dict[type, Style] = {
    events.Called: ACCENT,
    events.Caught: WARNING,
    events.Challenged: ACCENT,
    events.Swapped: ACCENT,
    events.Left: WARNING,
    events.RoundEnded: ACCENT,
    events.MatchEnded: ACCENT,
}


class Log:
    def __init__(self) -> None:
        self.lines: deque[Text] = deque(maxlen=_MOST_LINES)
        self._event_count = 0
        self._chat_ids: set[int] = set()

    def paint(self, canvas: Canvas) -> None:
        canvas.tail(list(self.lines), _GUTTER)

    def follow(self, table: TableScreen, chat: Sequence[ChatLine], names: Sequence[str]) -> Sequence[Event]:
        """Add what is new, and return the new events."""
        count = table.event_count - self._event_count
        new = table.events[-count:] if count > 0 else ()
        self._event_count = max(self._event_count, table.event_count)
        said = (line for line in chat if line.id not in self._chat_ids)
        self.lines += (Text.assemble("  ", chat_text(line, names)) for line in said)
        self._chat_ids = {line.id for line in chat}
        for event in new:
            style = _STYLES.get(type(event), PLAIN)
            card = chip(event.card) if isinstance(event, events.Played) else Text()
            sentence = event_text(event, names, table.view.seat)
            self.lines.append(Text.assemble(card, " " * (_GUTTER - len(card)), (sentence, style)))
        return new
