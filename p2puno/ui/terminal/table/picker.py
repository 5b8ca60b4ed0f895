"""The choice that a move needs: a colour, or somebody to swap hands with. It covers no button."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.style import Style

from p2puno.engine.cards import COLOR_OF
from p2puno.engine.moves import Move
from p2puno.engine.views import View
from p2puno.i18n import _
from p2puno.text import color_name
from p2puno.ui.terminal.canvas import Canvas, shorten
from p2puno.ui.terminal.palette import PANEL, SHAPES, SPOTLIGHT, filled

_COLUMNS = 3


def paint_picker(
    canvas: Canvas,
    choices: Sequence[Move],
    chosen: int,
    view: View,
    names: Sequence[str],
    make: Callable[[Move], object],
) -> None:
    for place, move in enumerate(choices):
        press, selected = partial(make, move), place == chosen
        if move.color:
            width = min(22, canvas.width // len(choices))
            x = (canvas.width - width * len(choices)) // 2 + place * width
            held = sum(COLOR_OF[face] == move.color for face in view.hand)
            ink = filled(move.color)
            canvas.fill(x, 0, width - 1, canvas.height, ink, press)
            label = f"{place + 1} {SHAPES[move.color]} {color_name(move.color)}"
            canvas.center(x, width - 1, 1, f"► {label} ◄" if selected else label, ink, press)
            holding = _("in hand: {count}").format(count=held)
            canvas.center(x, width - 1, 2, holding, ink + Style(bold=False), press)
        elif move.target is not None:
            width = min(36, canvas.width // _COLUMNS)
            y, column = divmod(place, _COLUMNS)
            x = (canvas.width - width * _COLUMNS) // 2 + column * width
            ink = SPOTLIGHT if selected else Style(bgcolor=PANEL)
            name = shorten(names[move.target], width - 11)
            canvas.fill(x, y, width - 1, 1, ink, press)
            canvas.put(x, y, f"{'►' if selected else ' '}{place + 1} {name}", ink, press)
            canvas.put(x + width - 7, y, f"({view.counts[move.target]})".rjust(5), ink, press)
