"""The page shown on the way to a table."""

from textual.app import ComposeResult

from p2puno.i18n import N_, _
from p2puno.node.commands import GoHome
from p2puno.node.screens import ConnectingScreen
from p2puno.ui.terminal.canvas import Canvas, Drawing
from p2puno.ui.terminal.cards import SMALL, paint_back
from p2puno.ui.terminal.keys import Key
from p2puno.ui.terminal.page import Page
from p2puno.ui.terminal.palette import STRONG

_DOING = {
    "searching": N_("Looking for the table on this network…"),
    "joining": N_("Joining the table…"),
    "starting": N_("Starting the match…"),
    "resuming": N_("Going back to the match…"),
    "rematch": N_("Gathering everyone for a rematch…"),
    "watching": N_("Waiting for the match to start…"),
}
_CARDS = 5
_BEAT_SECONDS = 0.25


class ConnectingPage(Page[ConnectingScreen], can_focus=True):
    _beat = 0

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint, id="waiting")
        yield self.buttons

    def on_mount(self) -> None:
        if self.app.animation_level != "none":
            self.set_interval(_BEAT_SECONDS, self._move_on)

    def _move_on(self) -> None:
        self._beat += 1
        self.update()

    def _paint(self, canvas: Canvas) -> None:
        x, y = (canvas.width - SMALL.width) // 2 - (_CARDS - 1) * 2, canvas.height // 2 - 4
        for card in range(_CARDS):
            paint_back(canvas, x + card * 4, y + (card != self._beat % _CARDS), SMALL)
        canvas.center(0, canvas.width, y + SMALL.height + 2, _(_DOING[self.place.doing]), STRONG)

    def keys(self) -> list[Key]:
        return [Key("escape q", _("cancel"), self.sends(GoHome()))]
