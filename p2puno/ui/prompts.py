"""What a table waits for and who has won, in the words that both tables use."""

from collections.abc import Sequence

from p2puno.engine.events import MatchEnded
from p2puno.engine.views import View
from p2puno.i18n import _
from p2puno.node.screens import TableScreen
from p2puno.text import event_text, prompt_text, refusal_text


def table_prompt(table: TableScreen, names: Sequence[str]) -> str:
    view = table.view
    if table.rematch_by is not None:
        return _("{name} wants a rematch").format(name=names[table.rematch_by])
    if table.paused and not table.ending:
        return _("Paused")
    if not view.awaited and view.phase in ("turn", "color", "penalty"):
        return _("One moment…")  # for a draw, a proof or a new pile, in the middle of a round
    return prompt_text(view, names)


def why_no_draw(view: View) -> str:
    """For a press on the pile while no draw is offered."""
    if view.seat not in view.awaited:
        return refusal_text("not_your_turn")
    if view.rules.force_play and any(move.move == "play" for move in view.legal):
        return refusal_text("must_play")
    return prompt_text(view, ())


def side_of(table: TableScreen, seat: int | None) -> list[int]:
    """That seat and, in teams, the one opposite."""
    if seat is None:
        return []
    seats = len(table.players)
    return sorted({seat, (seat + seats // 2) % seats}) if table.view.rules.teams else [seat]


def match_headline(table: TableScreen, result: MatchEnded, names: Sequence[str]) -> str:
    winners = [names[seat] for seat in side_of(table, result.winner) if not table.players[seat].left]
    if len(winners) == 2:
        return _("{first} and {second} win the match!").format(first=winners[0], second=winners[1])
    return event_text(result, names, table.view.seat)
