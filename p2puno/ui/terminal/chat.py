"""Chat and quick reactions."""

from collections.abc import Sequence
from functools import partial

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Input, Static

from p2puno.i18n import _
from p2puno.node.commands import Say
from p2puno.node.screens import MAX_CHAT_CHARACTERS, REACTIONS, ChatLine, Screen
from p2puno.text import clean
from p2puno.ui.terminal.canvas import Canvas, Drawing
from p2puno.ui.terminal.dialogs import Dialog
from p2puno.ui.terminal.keys import Key
from p2puno.ui.terminal.node import Node
from p2puno.ui.terminal.palette import CHAT, QUIET


def chat_text(line: ChatLine, names: Sequence[str] = ()) -> Text:
    """The mark in front keeps a chat line from passing for an event of the match."""
    name = names[line.seat] if line.seat is not None and line.seat < len(names) else clean(line.name)
    return Text.assemble((f"» {name}: ", CHAT + Style(bold=True)), (clean(line.text), CHAT))


class Chat(Dialog):
    def __init__(self, node: Node, shown: Screen, names: Sequence[str] = ()) -> None:
        super().__init__(_("Chat"))
        self._node = node
        self._names = names
        self._lines = shown.chat
        self._history = Static(markup=False)
        self._scroll = VerticalScroll(self._history, can_focus=False)
        self._input = Input(max_length=MAX_CHAT_CHARACTERS, compact=True)

    def body(self) -> ComposeResult:
        yield self._scroll
        yield Drawing(self._paint_reactions, id="reactions")
        yield self._input

    def on_mount(self) -> None:
        self._list()

    def follow(self, shown: Screen) -> None:
        if shown.chat != self._lines:
            self._lines = shown.chat
            self._list()

    def _list(self) -> None:
        self._history.update(Text("\n").join(chat_text(line, self._names) for line in self._lines))
        self._scroll.scroll_end(animate=False)

    def _paint_reactions(self, canvas: Canvas) -> None:
        x = 0
        for reaction in REACTIONS:
            x = canvas.put(x, 0, f" {reaction} ", QUIET, partial(self._say, reaction))
        canvas.put(x + 1, 0, _("click one, or pick it with ↑ ↓"), QUIET)

    def keys(self) -> list[Key]:
        return [
            Key("enter", _("send"), lambda: self._say(self._input.value.strip())),
            Key("down", "", partial(self._pick_reaction, 1)),
            Key("up", "", partial(self._pick_reaction, -1)),
            Key("pageup", "", partial(self._scroll.scroll_page_up, animate=False)),
            Key("pagedown", "", partial(self._scroll.scroll_page_down, animate=False)),
            *super().keys(),
        ]

    def _pick_reaction(self, step: int) -> None:
        choices = ("", *REACTIONS)
        if self._input.value in choices:
            self._input.value = choices[(choices.index(self._input.value) + step) % len(choices)]
            self._input.action_end()

    def _say(self, text: str) -> None:
        if text:
            self.close_and(partial(self._node.send, Say(text)))
        else:
            self.close()
