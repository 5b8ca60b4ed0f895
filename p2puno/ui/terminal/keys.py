"""What a person can do just now. One list gives the keyboard, the buttons and their labels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from textual import events

from p2puno.ui.terminal.canvas import Canvas, Press
from p2puno.ui.terminal.palette import ACCENT, PANEL, PLAIN

_CAPS = {"enter": "Enter", "escape": "Esc", "question_mark": "?", "tab": "Tab", "left_right": "←→"}


class Key(NamedTuple):
    names: str
    """Textual's names for the keys, with spaces between. The first is the one shown."""
    label: str
    """Empty for a key that works without having a button."""
    press: Press
    style: Style | None = None
    """For a button that must stand out."""

    @property
    def cap(self) -> str:
        name = self.names.split()[0]
        return _CAPS.get(name, name.upper())

    @property
    def width(self) -> int:
        return cell_len(f" {self.cap} {self.label} ")


def dispatch(keys: Iterable[Key], event: events.Key) -> None:
    """Press the first key that matches, with or without Caps Lock."""
    for key in keys:
        if event.key.lower() in key.names.split():
            event.stop()
            event.prevent_default()
            key.press()
            return


def paint_keys(canvas: Canvas, keys: Sequence[Key], y: int = 0) -> None:
    """Draw a row of buttons. Where it is too long, those before the last give way."""
    shown = [key for key in keys if key.label]
    while len(shown) > 1 and sum(key.width + 1 for key in shown) - 1 > canvas.width:
        del shown[-2]
    x = 0
    ground = Style(bgcolor=PANEL)
    for key in shown:
        x = canvas.put(x, y, f" {key.cap} ", key.style or ground + ACCENT, key.press)
        x = canvas.put(x, y, f"{key.label} ", key.style or ground + PLAIN, key.press) + 1
