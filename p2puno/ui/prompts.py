"""The one line that says what a table waits for. Both tables show it."""

from collections.abc import Sequence

from p2puno.i18n import _
from p2puno.node.screens import TableScreen
from p2puno.text import prompt_text


def table_prompt(table: TableScreen, names: Sequence[str]) -> str:
    view = table.view
    if table.rematch_by is not None:
        return _("{name} wants a rematch").format(name=names[table.rematch_by])
    if table.paused and not table.ending:
        return _("Paused")
    if not view.awaited and view.phase in ("turn", "color", "penalty"):
        return _("One moment…")  # for a draw, a proof or a new pile, in the middle of a round
    return prompt_text(view, names)
