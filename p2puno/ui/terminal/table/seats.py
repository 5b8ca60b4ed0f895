"""A player's place at the table: their name, their cards, their score, and what is up with them."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from p2puno.i18n import N_, _, ngettext
from p2puno.node.screens import TableScreen
from p2puno.ui.terminal.canvas import Canvas, Press, shorten
from p2puno.ui.terminal.palette import PANEL, QUIET, SPOTLIGHT, STRONG, URGENT, WARNING

_GONE = {
    "goodbye": N_("has left"),
    "silent": N_("out of reach"),
    "voted": N_("voted out"),
    "cheated": N_("out: cheated"),
}
_MOST_BACKS = 10
_BACKS = Style(color="#a893f0")
_GROUND = Style(bgcolor=PANEL)


def seat_name(table: TableScreen, names: Sequence[str], seat: int, width: int) -> str:
    """Partners sit opposite each other and carry the same letter."""
    team = f" [{'ABCDE'[seat % (len(names) // 2)]}]" if table.view.rules.teams else ""
    # The end of a name is kept, since that is where namesakes get their numbers.
    name, room = names[seat], width - len(team)
    if cell_len(name) > room and name.rpartition(" ")[2].isdigit():
        number = f" {name.rpartition(' ')[2][-2:]}"
        return shorten(name, room - len(number)) + number + team
    return shorten(name, room) + team


def paint_seat(
    canvas: Canvas,
    x: int,
    y: int,
    width: int,
    table: TableScreen,
    names: Sequence[str],
    seat: int,
    press: Press | None,
    *,
    one_line: bool = False,
) -> None:
    view = table.view
    name_width = width // 2 if one_line else width
    on_turn = view.turn == seat
    ink = SPOTLIGHT if on_turn else _GROUND + (QUIET if table.players[seat].left else STRONG)
    canvas.fill(x, y, width, 1 if one_line else 2, _GROUND, press)
    canvas.fill(x, y, name_width, 1, ink, press)
    canvas.put(x, y, ("►" if on_turn else " ") + seat_name(table, names, seat, name_width - 1), ink, press)
    x, y, width = (x + name_width, y, width - name_width) if one_line else (x, y + 1, width)
    score = ngettext("{count} pt", "{count} pts", view.scores[seat]).format(count=view.scores[seat])
    state = _state(table, seat, width - len(score) - 3)
    if state.cell_len + len(score) + 3 <= width:
        canvas.put(x + width - len(score) - 1, y, score, QUIET, press)
    state.truncate(width - 1, overflow="ellipsis")
    canvas.write(x + 1, y, state, press)


def _state(table: TableScreen, seat: int, room: int) -> Text:
    view, player = table.view, table.players[seat]
    count = view.counts[seat]
    if player.left:
        return Text.assemble((_(_GONE[player.left]), QUIET))
    if seat in view.catchable:
        return Text.assemble(("▌", _BACKS), "1 ", (f" C {_('Catch!')} ", URGENT))
    if player.absent_seconds is not None:
        away = _("away {seconds} s").format(seconds=player.absent_seconds)
        return Text.assemble(("▌", _BACKS), f"{count} ", (away, WARNING))
    if count == 1 and not (seat == view.seat and view.can_call):
        return Text.assemble(("▌", _BACKS), "1 ", (" UNO ", SPOTLIGHT))
    backs = "▌" * min(count, _MOST_BACKS, max(1, room - len(str(count)) - 1))
    return Text.assemble((backs, _BACKS), (str(count), STRONG))
