"""The end of a round or of the match, and the scores at any time."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from p2puno.engine.scoring import points
from p2puno.i18n import _
from p2puno.node.screens import TableScreen
from p2puno.text import event_text
from p2puno.ui.prompts import match_headline, side_of
from p2puno.ui.terminal.cards import chips
from p2puno.ui.terminal.palette import ACCENT, PLAIN, QUIET, SPOTLIGHT, STRONG
from p2puno.ui.terminal.progress import bar
from p2puno.ui.terminal.table.seats import seat_name


def has_results(table: TableScreen) -> bool:
    """Once everybody is ready the felt comes back, to show the next shuffle."""
    return bool(table.ending or table.match_result or (table.round_result and not table.work))


def results(table: TableScreen, names: Sequence[str]) -> RenderableType:
    you = table.view.seat
    lines = []
    if table.match_result:
        won = f"★  {match_headline(table, table.match_result, names)}  ★"
        lines.append(Text.assemble((won, SPOTLIGHT), justify="center"))
    if table.round_result:
        lines.append(Text.assemble((event_text(table.round_result, names, you), ACCENT), justify="center"))
    return Group(*lines, Text(), _scores(table, names))


def _scores(table: TableScreen, names: Sequence[str]) -> Table:
    view, ended = table.view, table.round_result
    result = table.match_result or ended
    scores = result.scores if result else view.scores
    grid = Table(box=None, expand=True, header_style=QUIET, pad_edge=False)
    grid.add_column(no_wrap=True)
    grid.add_column(Text(_("Cards left") if ended else ""), ratio=1)
    grid.add_column(Text(_("Worth") if ended else ""), justify="right")
    grid.add_column(Text(_("Score")), justify="right")
    grid.add_column(Text(_("Goal: {count}").format(count=view.rules.target)), no_wrap=True)
    for seat in sorted(range(len(names)), key=lambda seat: -scores[seat]):
        hand = ended.hands[seat] if ended else ()
        scored = ended and seat in side_of(table, ended.winner)
        if table.players[seat].left:
            held = Text.assemble((_("no longer at the table"), QUIET))
        elif ended and scored:
            held = Text.assemble((f"★ +{ended.points} ", ACCENT), chips(hand))
        else:
            held = chips(hand)
        grid.add_row(
            Text.assemble((seat_name(table, names, seat, 20), STRONG if seat == view.seat else PLAIN)),
            held,
            Text(str(sum(points(face, view.rules) for face in hand)) if hand and not scored else ""),
            Text.assemble((str(scores[seat]), STRONG)),
            Text.assemble((bar(scores[seat], view.rules.target, 10), ACCENT)),
        )
    return grid
